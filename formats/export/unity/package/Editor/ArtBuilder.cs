using System.Collections.Generic;
using System.Linq;
using Physcook.Core;
using UnityEditor.AssetImporters;
using UnityEngine;
using UnityEngine.Rendering;

namespace Physcook.Editor
{
    /// <summary>Makes the nodes, meshes, skins and clips of an `ArtPlan`.</summary>
    sealed class ArtBuilder
    {
        readonly ArtPlan plan;
        readonly AssetImportContext context;
        readonly MaterialBuilder materials;
        readonly Dictionary<(int, int), (Mesh Mesh, int[] Materials)> meshes = new Dictionary<(int, int), (Mesh, int[])>();

        /// <summary>By their indices in the file.</summary>
        public readonly Dictionary<int, Transform> Nodes = new Dictionary<int, Transform>();
        public readonly GameObject Root;

        public ArtBuilder(ArtPlan plan, AssetImportContext context)
        {
            (this.plan, this.context) = (plan, context);
            materials = new MaterialBuilder(plan, context);
            foreach (NodePlan node in plan.Nodes)
            {
                Nodes[node.Index] = UnityValues.NewNode(node.Name, node.Parent < 0 ? null : Nodes[node.Parent], node.Place).transform;
                Nodes[node.Index].localScale = node.Scale.ToUnity();
            }
            Root = Nodes[plan.Nodes[0].Index].gameObject;
            foreach (NodePlan node in plan.Nodes.Where(node => node.Mesh >= 0)) Show(node);
            AddClips();
        }

        public Mesh CollisionMesh(int index) => MeshOf(index, null).Mesh;

        void Show(NodePlan node)
        {
            GameObject holder = Nodes[node.Index].gameObject;
            (Mesh mesh, int[] used) = MeshOf(node.Mesh, node);
            Renderer renderer;
            if (node.Skin < 0)
            {
                holder.AddComponent<MeshFilter>().sharedMesh = mesh;
                renderer = holder.AddComponent<MeshRenderer>();
            }
            else
            {
                SkinnedMeshRenderer skinned = holder.AddComponent<SkinnedMeshRenderer>();
                skinned.sharedMesh = mesh;
                skinned.bones = node.Bones.Select(bone => Nodes.TryGetValue(bone, out Transform found) ? found : Root.transform).ToArray();
                // A ragdoll leaves its saved bounds behind.
                skinned.updateWhenOffscreen = true;
                renderer = skinned;
            }
            renderer.sharedMaterials = used.Select(materials.Get).ToArray();
            renderer.enabled = !node.IsHidden;
        }

        /// <summary>Unity keeps the bind poses in the mesh, so each skin has its own. `shown` is null for collision.</summary>
        (Mesh Mesh, int[] Materials) MeshOf(int index, NodePlan shown)
        {
            int skin = shown?.Skin ?? -1;
            if (meshes.TryGetValue((index, skin), out var known)) return known;
            MeshPlan source = plan.Mesh(index);
            var mesh = new Mesh { name = source.Name };
            if (source.Positions.Count > ushort.MaxValue) mesh.indexFormat = IndexFormat.UInt32;
            mesh.vertices = source.Positions.Select(UnityValues.ToUnity).ToArray();
            mesh.subMeshCount = source.Parts.Count;
            for (int part = 0; part < source.Parts.Count; part++) mesh.SetTriangles(source.Parts[part].Corners, part);
            if (shown != null) Shade(mesh, source);
            if (skin >= 0) Bind(mesh, source, shown);
            context.AddObjectToAsset($"mesh {index} {skin}", mesh);
            return meshes[(index, skin)] = (mesh, source.Parts.Select(part => part.Material).ToArray());
        }

        static void Shade(Mesh mesh, MeshPlan source)
        {
            if (source.Normals.Count > 0) mesh.normals = source.Normals.Select(UnityValues.ToUnity).ToArray();
            else mesh.RecalculateNormals();
            if (source.Colors.Count > 0) mesh.colors = source.Colors.Select(UnityValues.ToUnity).ToArray();
            for (int set = 0; set < source.Uvs.Length && source.Uvs[set].Count > 0; set++)
                mesh.SetUVs(set, source.Uvs[set].Select(UnityValues.ToUnity).ToList());
            if (source.Tangents.Count > 0) mesh.tangents = source.Tangents.Select(t => new Vector4(t.X, t.Y, t.Z, t.W)).ToArray();
            else if (source.Uvs[0].Count > 0) mesh.RecalculateTangents();
        }

        static void Bind(Mesh mesh, MeshPlan source, NodePlan shown)
        {
            mesh.boneWeights = source.Bones.Select(vertex => new BoneWeight
            {
                boneIndex0 = vertex.Shares[0].Bone,
                boneIndex1 = vertex.Shares[1].Bone,
                boneIndex2 = vertex.Shares[2].Bone,
                boneIndex3 = vertex.Shares[3].Bone,
                weight0 = vertex.Shares[0].Weight,
                weight1 = vertex.Shares[1].Weight,
                weight2 = vertex.Shares[2].Weight,
                weight3 = vertex.Shares[3].Weight,
            }).ToArray();
            mesh.bindposes = shown.BindPoses.Select(columns =>
            {
                var matrix = new Matrix4x4();
                for (int k = 0; k < 16; k++) matrix[k % 4, k / 4] = columns[k];
                return matrix;
            }).ToArray();
        }

        void AddClips()
        {
            int count = 0;
            foreach ((string name, CurvePlan[] curves) in plan.Clips())
            {
                var clip = new AnimationClip { name = name };
                foreach (CurvePlan curve in curves)
                {
                    Keyframe[] keys = curve.Keys.Select(key => new Keyframe(key.Time, key.Value, key.SlopeIn, key.SlopeOut)).ToArray();
                    clip.SetCurve(curve.Path, typeof(Transform), curve.Property, new AnimationCurve(keys));
                }
                context.AddObjectToAsset($"clip {count++}", clip);
            }
            if (count > 0) Root.AddComponent<Animator>();
        }
    }
}
