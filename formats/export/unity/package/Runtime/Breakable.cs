using System;
using System.Collections.Generic;
using System.Linq;
using Physcook.Core;
using UnityEngine;

namespace Physcook
{
    /// <summary>One body until a blow breaks its bonds. Then each group of pieces that holds together is a body.</summary>
    public sealed class Breakable : MonoBehaviour
    {
        [Serializable]
        public sealed class Piece
        {
            /// <summary>At the piece's centre of mass, with its art and its shapes below it.</summary>
            public Transform node;
            public GameObject shapes;
            public float mass;

            /// <summary>The same shapes, in the frame of `node`.</summary>
            public Solid[] solids;

            /// <summary>By its shapes, since the centre of a frame lies in its pane.</summary>
            public float GapTo(Vector3 point)
            {
                Vector3 local = node.InverseTransformPoint(point);
                return solids.Select(solid => solid.Gap(local.x, local.y, local.z)).DefaultIfEmpty(local.magnitude).Min();
            }
        }

        [Tooltip("The collision of the whole object, which gives way to the pieces' own at the first break.")]
        public GameObject intactShapes;
        public Piece[] pieces;
        public Bond[] bonds;

        // A fragment shares `pieces` and `graph` with the object that it came from, and `own` says which are its.
        BondGraph graph;
        List<int> own;

        /// <summary>
        /// Breaks it as a blow of this many N s at a point of the world would, but does not push it. Returns the bodies
        /// that came off.
        /// </summary>
        public Rigidbody[] Strike(Vector3 point, float impulse)
        {
            graph ??= new BondGraph(bonds);
            own ??= Enumerable.Range(0, pieces.Length).ToList();
            own.RemoveAll(piece => pieces[piece].node == null);
            bool breaks = graph.Strike(own.OrderBy(piece => pieces[piece].GapTo(point)), impulse);
            return breaks ? Split() : Array.Empty<Rigidbody>();
        }

        void OnCollisionEnter(Collision collision)
        {
            if (collision.contactCount == 0) return;
            bool wasHeld = GetComponent<Rigidbody>().isKinematic;
            Rigidbody[] loose = Strike(collision.GetContact(0).point, collision.impulse.magnitude);
            Rigidbody striker = collision.rigidbody;
            if (!wasHeld || striker == null) return;

            // An anchored object took none of the blow's momentum, so what comes off gets its share here.
            float share = striker.mass / (striker.mass + loose.Sum(body => body.mass));
            foreach (Rigidbody body in loose) body.SetVelocity(collision.relativeVelocity * share);
        }

        float MassOf(List<int> group) => group.Sum(piece => pieces[piece].mass);

        Rigidbody[] Split()
        {
            Rigidbody body = GetComponent<Rigidbody>();
            if (intactShapes != null) intactShapes.SetActive(false);
            foreach (int piece in own) pieces[piece].shapes.SetActive(true);

            // This object stays with what is anchored, or else with the heaviest group.
            var groups = graph.Split(own).OrderBy(group => !group.IsAnchored).ThenByDescending(group => MassOf(group.Pieces)).ToList();
            Rigidbody[] loose = groups.Skip(1).Select(group => Detach(group.Pieces, body)).ToArray();
            own = groups[0].Pieces;
            if (!groups[0].IsAnchored) body.isKinematic = false;
            Weigh(body, own);
            return loose;
        }

        Rigidbody Detach(List<int> group, Rigidbody from)
        {
            var fragment = new GameObject($"{name} fragment") { layer = gameObject.layer };
            fragment.transform.SetParent(transform.parent, false);
            fragment.transform.SetPositionAndRotation(transform.position, transform.rotation);
            foreach (int piece in group) pieces[piece].node.SetParent(fragment.transform, true);
            Rigidbody body = fragment.AddComponent<Rigidbody>();
            Weigh(body, group);
            body.SetVelocity(from.GetPointVelocity(fragment.transform.TransformPoint(body.centerOfMass)));
            body.angularVelocity = from.angularVelocity;
            Breakable rest = fragment.AddComponent<Breakable>();
            (rest.pieces, rest.bonds, rest.graph, rest.own) = (pieces, bonds, graph, group);
            return body;
        }

        /// <summary>The inertia is left to Unity, which works it out from the shapes.</summary>
        void Weigh(Rigidbody body, List<int> group)
        {
            Vector3 moment = Vector3.zero;
            foreach (int piece in group) moment += (pieces[piece].node.position - body.transform.position) * pieces[piece].mass;
            body.mass = MassOf(group);
            body.centerOfMass = Quaternion.Inverse(body.transform.rotation) * moment / body.mass;
            body.ResetInertiaTensor();
        }
    }
}
