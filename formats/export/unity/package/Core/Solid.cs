using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Physcook.Core
{
    /// <summary>
    /// A convex shape as the planes around it, to tell how near a blow is. Unity measures only to colliders that are
    /// active, and a piece's are not until the first break.
    /// </summary>
    [Serializable]
    public sealed class Solid
    {
        /// <summary>Four numbers for each plane: its outward normal, and its offset along that.</summary>
        public float[] planes;

        /// <summary>Only a hull needs `corners` and `triangles`. A sphere or a capsule counts as the box around it.</summary>
        public static Solid Around(ShapePlan shape, Vector3[] corners, int[] triangles)
        {
            Vector3 half = shape.Type == "box" ? shape.Size / 2 : new Vector3(shape.Radius, shape.Height / 2, shape.Radius);
            if (corners.Length == 0) corners = new[] { -half, half };

            // The planes of the bounds keep a sharp tip from seeming to reach far.
            var normals = new List<Vector3> { Vector3.UnitX, Vector3.UnitY, Vector3.UnitZ, -Vector3.UnitX, -Vector3.UnitY, -Vector3.UnitZ };
            for (int first = 0; first < triangles.Length; first += 3)
            {
                Vector3 from = corners[triangles[first]];
                Vector3 normal = Vector3.Cross(corners[triangles[first + 1]] - from, corners[triangles[first + 2]] - from);
                if (normal.Length() > 0) normals.Add(Vector3.Normalize(normal));
            }

            float[] Plane(Vector3 normal)
            {
                Vector3 turned = Vector3.Transform(normal, shape.Place.Rotation);
                float offset = corners.Max(corner => Vector3.Dot(normal, corner)) + Vector3.Dot(turned, shape.Place.Position);
                return new[] { turned.X, turned.Y, turned.Z, offset };
            }
            return new Solid { planes = normals.Distinct().SelectMany(Plane).ToArray() };
        }

        /// <summary>From a point in its body's frame. Negative inside, and off an edge less than the true distance.</summary>
        public float Gap(float x, float y, float z)
        {
            float gap = float.NegativeInfinity;
            for (int at = 0; at < planes.Length; at += 4)
                gap = Math.Max(gap, planes[at] * x + planes[at + 1] * y + planes[at + 2] * z - planes[at + 3]);
            return gap;
        }
    }
}
