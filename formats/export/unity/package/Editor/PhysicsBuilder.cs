using System.Linq;
using Physcook.Core;
using UnityEditor.AssetImporters;
using UnityEngine;
using Plain = System.Numerics;
#if UNITY_6000_0_OR_NEWER
using Surface = UnityEngine.PhysicsMaterial;
using SurfaceCombine = UnityEngine.PhysicsMaterialCombine;
#else
using Surface = UnityEngine.PhysicMaterial;
using SurfaceCombine = UnityEngine.PhysicMaterialCombine;
#endif

namespace Physcook.Editor
{
    /// <summary>Adds the physics of a `PrefabPlan` to its art.</summary>
    sealed class PhysicsBuilder
    {
        /// <summary>N m s. So strong that a drive always pushes with its greatest force, and so acts as friction.</summary>
        const float FrictionDamper = 1000;

        readonly PrefabPlan plan;
        readonly ArtBuilder art;
        readonly Transform root;
        readonly Surface[] surfaces;
        readonly int layer, excludedLayers;

        public PhysicsBuilder(PrefabPlan plan, ArtBuilder art, AssetImportContext context)
        {
            (this.plan, this.art, root) = (plan, art, art.Root.transform);
            surfaces = plan.Surfaces.Select(MakeSurface).ToArray();
            for (int index = 0; index < surfaces.Length; index++) context.AddObjectToAsset($"surface {index}", surfaces[index]);
            string[] missing;
            (layer, excludedLayers, missing) = plan.Layers.Find(Enumerable.Range(0, 32).Select(LayerMask.LayerToName).ToArray());
            foreach (string name in missing)
                context.LogImportWarning($"{context.assetPath}: the project has no layer \"{name}\". Add it, and reimport this file.");
        }

        public void Build()
        {
            art.Root.layer = layer;
            GameObject shapes = plan.Body.Shapes.Length > 0 ? AddShapes("Collision", root, plan.Body, plan.IsTrigger) : null;

            // A script on the root hears of its children's contacts only through a Rigidbody.
            if (plan.IsDynamic || plan.IsKinematic || plan.IsTrigger || plan.Pieces.Length > 0)
            {
                Rigidbody body = AddBody(art.Root, plan.Body, !plan.IsDynamic || plan.Bonds.Any(bond => bond.b < 0));
                if (plan.IsContinuous && !body.isKinematic) body.collisionDetectionMode = CollisionDetectionMode.ContinuousDynamic;
            }
            foreach (BodyPlan volume in plan.KillVolumes) AddBody(AddShapes(volume.Name, root, volume, true), volume, true);
            foreach (BodyPlan place in plan.Places) AddNode(place.Name, root, place.Place);
            if (plan.Pieces.Length > 0) AddBreakable(shapes);
            if (plan.Ragdoll != null) AddRagdoll(plan.Ragdoll);
            if (plan.Vehicle != null) AddVehicle(plan.Vehicle);
            if (plan.Cloth != null) AddCloth(plan.Cloth);
        }

        static Surface MakeSurface(SurfacePlan source)
        {
            static SurfaceCombine Rule(string name) => name switch
            {
                "minimum" => SurfaceCombine.Minimum,
                "maximum" => SurfaceCombine.Maximum,
                "multiply" => SurfaceCombine.Multiply,
                _ => SurfaceCombine.Average,
            };
            return new Surface(source.Name)
            {
                staticFriction = source.StaticFriction,
                dynamicFriction = source.DynamicFriction,
                bounciness = source.Bounciness,
                frictionCombine = Rule(source.FrictionCombine),
                bounceCombine = Rule(source.BounceCombine),
            };
        }

        GameObject AddNode(string name, Transform parent, Placement place)
        {
            GameObject node = UnityValues.NewNode(name, parent, place);
            node.layer = layer;
            return node;
        }

        GameObject AddShapes(string name, Transform parent, BodyPlan body, bool isTrigger)
        {
            GameObject group = AddNode(name, parent, Placement.Identity);
            foreach (ShapePlan shape in body.Shapes) AddShape(group.transform, shape, isTrigger);
            return group;
        }

        /// <summary>Each has a node of its own, since a collider cannot be turned.</summary>
        Collider AddShape(Transform parent, ShapePlan shape, bool isTrigger)
        {
            GameObject node = AddNode(shape.Type, parent, shape.Place);
            Collider collider;
            switch (shape.Type)
            {
                case "sphere":
                    collider = node.AddComponent<SphereCollider>();
                    ((SphereCollider)collider).radius = shape.Radius;
                    break;
                case "box":
                    collider = node.AddComponent<BoxCollider>();
                    ((BoxCollider)collider).size = shape.Size.ToUnity();
                    break;
                case "capsule":
                    CapsuleCollider capsule = node.AddComponent<CapsuleCollider>();
                    (capsule.radius, capsule.height, collider) = (shape.Radius, shape.Height, capsule);
                    break;
                default:
                    MeshCollider mesh = node.AddComponent<MeshCollider>();
                    (mesh.convex, mesh.sharedMesh, collider) = (shape.Type == "hull", art.CollisionMesh(shape.Mesh), mesh);
                    break;
            }
            collider.isTrigger = isTrigger;
            collider.sharedMaterial = surfaces.ElementAtOrDefault(shape.Surface);
            collider.excludeLayers = excludedLayers;
            return collider;
        }

        static Rigidbody AddBody(GameObject node, BodyPlan source, bool isKinematic)
        {
            Rigidbody body = node.AddComponent<Rigidbody>();
            body.isKinematic = isKinematic;
            if (source.Mass <= 0) return body;
            body.mass = source.Mass;
            body.automaticCenterOfMass = body.automaticInertiaTensor = false;
            body.centerOfMass = source.CenterOfMass.ToUnity();
            body.inertiaTensor = source.InertiaTensor.ToUnity();
            body.inertiaTensorRotation = source.InertiaTensorRotation.ToUnity();
            return body;
        }

        void AddBreakable(GameObject intactShapes)
        {
            Breakable breakable = art.Root.AddComponent<Breakable>();
            breakable.intactShapes = intactShapes;
            breakable.bonds = plan.Bonds;
            breakable.pieces = plan.Pieces.Select(piece => new Breakable.Piece
            {
                node = art.Nodes[piece.Node],
                shapes = AddShapes("Collision", art.Nodes[piece.Node], piece.Body, false),
                mass = piece.Body.Mass,
                solids = piece.Body.Shapes.Select(MakeSolid).ToArray(),
            }).ToArray();
            foreach (Breakable.Piece piece in breakable.pieces) piece.shapes.SetActive(false);
        }

        Solid MakeSolid(ShapePlan shape)
        {
            if (shape.Type != "hull" && shape.Type != "mesh") return Solid.Around(shape, new Plain.Vector3[0], new int[0]);
            Mesh mesh = art.CollisionMesh(shape.Mesh);
            return Solid.Around(shape, mesh.vertices.Select(v => new Plain.Vector3(v.x, v.y, v.z)).ToArray(), mesh.triangles);
        }

        void AddRagdoll(RagdollPlan source)
        {
            Transform group = AddNode("Ragdoll", root, Placement.Identity).transform;
            Ragdoll ragdoll = art.Root.AddComponent<Ragdoll>();
            ragdoll.ignoredPairs = source.IgnoredPairs;
            ragdoll.limbs = new Ragdoll.Limb[source.Limbs.Length];
            for (int index = 0; index < source.Limbs.Length; index++)
            {
                LimbPlan limb = source.Limbs[index];
                GameObject node = AddNode(limb.Body.Name, group, limb.Neutral);
                foreach (ShapePlan shape in limb.Body.Shapes) AddShape(node.transform, shape, false);
                Rigidbody body = AddBody(node, limb.Body, true);
                body.SetDrag(source.Drag);
                if (limb.Joint != null) AddJoint(node, limb.Joint, ragdoll.limbs[limb.Joint.Parent].body);
                ragdoll.limbs[index] = new Ragdoll.Limb
                {
                    body = body,
                    leadingBone = limb.LeadingBone < 0 ? root : art.Nodes[limb.LeadingBone],
                    bones = limb.Bones.Select(bone => art.Nodes[bone]).ToArray(),
                    savedPosition = limb.Body.Place.Position.ToUnity(),
                    savedRotation = limb.Body.Place.Rotation.ToUnity(),
                };
            }
        }

        static void AddJoint(GameObject node, JointPlan source, Rigidbody parent)
        {
            static ConfigurableJointMotion Motion(float degrees) =>
                degrees <= 0 ? ConfigurableJointMotion.Locked
                : degrees > RagdollPlan.WidestLimit ? ConfigurableJointMotion.Free
                : ConfigurableJointMotion.Limited;
            ConfigurableJoint joint = node.AddComponent<ConfigurableJoint>();
            joint.connectedBody = parent;
            joint.anchor = source.Anchor.ToUnity();
            joint.axis = source.Axis.ToUnity();
            joint.secondaryAxis = source.SecondaryAxis.ToUnity();
            joint.xMotion = joint.yMotion = joint.zMotion = ConfigurableJointMotion.Locked;
            joint.angularXMotion = Motion(source.Twist);
            joint.angularYMotion = Motion(source.SwingY);
            joint.angularZMotion = Motion(source.SwingZ);
            joint.lowAngularXLimit = new SoftJointLimit { limit = -source.Twist };
            joint.highAngularXLimit = new SoftJointLimit { limit = source.Twist };
            joint.angularYLimit = new SoftJointLimit { limit = source.SwingY };
            joint.angularZLimit = new SoftJointLimit { limit = source.SwingZ };
            joint.angularXDrive = joint.angularYZDrive = new JointDrive { positionDamper = FrictionDamper, maximumForce = source.Friction };
            // Unity's manual advises this for ragdolls, which it keeps from bursting apart.
            joint.enablePreprocessing = false;
        }

        void AddVehicle(VehiclePlan source)
        {
            static WheelFrictionCurve Curve(TirePlan tire) => new WheelFrictionCurve
            {
                extremumSlip = tire.PeakSlip,
                extremumValue = tire.PeakGrip,
                asymptoteSlip = tire.SlidingSlip,
                asymptoteValue = tire.SlidingGrip,
                stiffness = 1,
            };
            Vehicle vehicle = art.Root.AddComponent<Vehicle>();
            (vehicle.drivetrain, vehicle.antiRollBars) = (source.Drivetrain, source.AntiRollBars);
            (vehicle.dragArea, vehicle.maxLean) = (source.DragArea, source.MaxLean);
            if (source.Hitch.HasValue)
                vehicle.hitch = AddNode("Hitch", root, new Placement(source.Hitch.Value, System.Numerics.Quaternion.Identity)).transform;
            vehicle.wheels = source.Wheels.Select(wheel =>
            {
                var place = new Placement(wheel.Top, System.Numerics.Quaternion.Identity);
                WheelCollider collider = AddNode($"{wheel.Name} collider", root, place).AddComponent<WheelCollider>();
                collider.radius = wheel.Radius;
                collider.mass = wheel.Mass;
                collider.suspensionDistance = wheel.Travel;
                collider.suspensionSpring = new JointSpring { spring = wheel.Spring, damper = wheel.Damper, targetPosition = WheelPlan.TargetPosition };
                collider.forceAppPointDistance = wheel.ForceHeight;
                collider.forwardFriction = Curve(wheel.Forward);
                collider.sidewaysFriction = Curve(wheel.Sideways);
                collider.excludeLayers = excludedLayers;
                return new Vehicle.Wheel
                {
                    collider = collider,
                    control = wheel.Control,
                    art = wheel.Nodes.Select(node => art.Nodes[node]).ToArray(),
                    carriedArt = wheel.CarriedNodes.Select(node => art.Nodes[node]).ToArray(),
                    savedPosition = wheel.Saved.Position.ToUnity(),
                    savedRotation = wheel.Saved.Rotation.ToUnity(),
                };
            }).ToArray();
        }

        void AddCloth(ClothPlan source)
        {
            GameObject fabric = art.Nodes[source.Node].gameObject;
            Cloth cloth = fabric.AddComponent<Cloth>();
            (cloth.friction, cloth.damping, cloth.useTethers) = (source.Friction, source.Damping, true);

            // Cloth welds the mesh, and has its own list of vertices once it has been set up.
            Vector3[] vertices = cloth.vertices;
            if (vertices.Length == 0) vertices = fabric.GetComponent<SkinnedMeshRenderer>().sharedMesh.vertices.Distinct().ToArray();
            cloth.coefficients = source.MaxDistances(vertices.Select(v => new System.Numerics.Vector3(v.x, v.y, v.z)))
                .Select(distance => new ClothSkinningCoefficient { maxDistance = distance, collisionSphereDistance = float.MaxValue })
                .ToArray();

            // As triggers they stop the cloth and nothing else.
            Collider[] colliders = source.Colliders.Select(entry =>
            {
                Collider collider = AddShape(root, entry.Shape, true);
                if (entry.Bone >= 0) collider.transform.SetParent(art.Nodes[entry.Bone], true);
                return collider;
            }).ToArray();
            cloth.capsuleColliders = colliders.OfType<CapsuleCollider>().ToArray();
            cloth.sphereColliders = colliders.OfType<SphereCollider>().Select(sphere => new ClothSphereColliderPair(sphere)).ToArray();
        }
    }
}
