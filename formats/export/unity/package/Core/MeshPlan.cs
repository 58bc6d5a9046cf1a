using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Physcook.Core
{
    /// <summary>The four bones that move a vertex most, the heaviest first. The weights sum to 1.</summary>
    public readonly struct VertexBones
    {
        public readonly (int Bone, float Weight)[] Shares;

        public VertexBones(IEnumerable<(int Bone, float Weight)> all)
        {
            var heaviest = all.OrderByDescending(share => share.Weight).Take(4).ToList();
            float sum = heaviest.Sum(share => share.Weight);
            Shares = new (int, float)[4];
            Shares[0].Weight = 1;
            for (int k = 0; sum > 0 && k < heaviest.Count; k++) Shares[k] = (heaviest[k].Bone, heaviest[k].Weight / sum);
        }
    }

    /// <summary>A glTF mesh in Unity's terms. Each list of vertex values is empty, or has one for each position.</summary>
    public sealed class MeshPlan
    {
        const int TriangleList = 4;
        const int TriangleStrip = 5;

        public readonly string Name;
        public readonly List<Vector3> Positions = new List<Vector3>();
        public readonly List<Vector3> Normals = new List<Vector3>();
        public readonly List<Vector4> Tangents = new List<Vector4>();

        /// <summary>Unity has eight channels.</summary>
        public readonly List<Vector2>[] Uvs = Enumerable.Range(0, 8).Select(_ => new List<Vector2>()).ToArray();
        public readonly List<Vector4> Colors = new List<Vector4>();
        public readonly List<VertexBones> Bones = new List<VertexBones>();

        /// <summary>Three corners for each triangle, clockwise seen from its front. A material may be -1.</summary>
        public readonly List<(int[] Corners, int Material)> Parts = new List<(int[], int)>();

        public MeshPlan(Glb glb, Json mesh)
        {
            Name = mesh["name"].Text("Mesh");
            Json[] primitives = mesh["primitives"].Items.Where(part => part["mode"].Int(TriangleList) >= TriangleList).ToArray();
            foreach (Json primitive in primitives)
            {
                Json attributes = primitive["attributes"];
                Vector3[] positions = Handedness.Points(glb.Numbers(attributes["POSITION"]));
                Parts.Add((Corners(glb, primitive, positions.Length), primitive["material"].Int()));
                Positions.AddRange(positions);

                bool AnyHas(string name) => primitives.Any(part => part["attributes"][name].Exists);
                IEnumerable<double[]> Rows(string name) => RowsOf(glb, attributes[name], positions.Length);
                if (primitives.All(part => part["attributes"]["NORMAL"].Exists))
                    Normals.AddRange(Handedness.Points(glb.Numbers(attributes["NORMAL"])));
                // The mirror changes the sign of the bitangent too.
                if (primitives.All(part => part["attributes"]["TANGENT"].Exists))
                    Tangents.AddRange(Rows("TANGENT").Select(t => new Vector4(-At(t, 0, 1), At(t, 1, 0), At(t, 2, 0), -At(t, 3, 1))));
                // Unity counts an image's rows from the bottom.
                for (int set = 0; set < Uvs.Length && AnyHas($"TEXCOORD_{set}"); set++)
                    Uvs[set].AddRange(Rows($"TEXCOORD_{set}").Select(uv => new Vector2(At(uv, 0, 0), 1 - At(uv, 1, 0))));
                if (AnyHas("COLOR_0"))
                    Colors.AddRange(Rows("COLOR_0").Select(c => new Vector4(At(c, 0, 1), At(c, 1, 1), At(c, 2, 1), At(c, 3, 1))));
                if (!AnyHas("JOINTS_0")) continue;
                IEnumerable<IEnumerable<(int, float)>> Shares(int set) => Rows($"JOINTS_{set}").Zip(
                    Rows($"WEIGHTS_{set}"), (joints, weights) => joints.Zip(weights, (j, w) => ((int)j, (float)w)));
                Bones.AddRange(Shares(0).Zip(Shares(1), (first, second) => new VertexBones(first.Concat(second))));
            }
        }

        static float At(double[] row, int index, float fallback) => index < row.Length ? (float)row[index] : fallback;

        /// <summary>Empty rows for an attribute that is absent.</summary>
        static IEnumerable<double[]> RowsOf(Glb glb, Json accessor, int count)
        {
            double[] flat = glb.Numbers(accessor);
            int width = accessor.Exists ? glb.Width(accessor) : 0;
            return Enumerable.Range(0, count).Select(row => flat.AsSpan(row * width, width).ToArray());
        }

        int[] Corners(Glb glb, Json primitive, int vertexCount)
        {
            int[] indices = primitive["indices"].Exists
                ? glb.Numbers(primitive["indices"]).Select(index => (int)index).ToArray()
                : Enumerable.Range(0, vertexCount).ToArray();
            int mode = primitive["mode"].Int(TriangleList);
            var corners = new List<int>();
            for (int k = 2; k < indices.Length; k += mode == TriangleList ? 3 : 1)
            {
                int first = mode == TriangleList || mode == TriangleStrip ? k - 2 : 0;
                bool isFlipped = mode == TriangleStrip && k % 2 == 1;
                // The mirror turns every triangle over, so two corners change places.
                corners.Add(Positions.Count + indices[first]);
                corners.Add(Positions.Count + indices[isFlipped ? k - 1 : k]);
                corners.Add(Positions.Count + indices[isFlipped ? k : k - 1]);
            }
            return corners.ToArray();
        }
    }
}
