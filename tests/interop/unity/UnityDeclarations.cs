// The part of Unity's scripting API that the package calls, written from the signatures in Unity's C# reference source
// for 2022.3 and Unity 6. Members only hold their values, but for the arithmetic of vectors and Transforms.
// Nothing here simulates, so this finds faults in our own code and proves nothing of Unity's behaviour.

using System;
using System.Collections.Generic;
using System.Linq;
using Plain = System.Numerics;
#if UNITY_6000_0_OR_NEWER
using Surface = UnityEngine.PhysicsMaterial;
#else
using Surface = UnityEngine.PhysicMaterial;
#endif

namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
    }

    public struct Vector4
    {
        public Vector4(float x, float y, float z, float w) { }
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
        internal Plain.Vector3 Value => new Plain.Vector3(x, y, z);
        internal static Vector3 Of(Plain.Vector3 v) => new Vector3(v.X, v.Y, v.Z);
        public static Vector3 zero => default;
        public float magnitude => Value.Length();
        public static float Dot(Vector3 lhs, Vector3 rhs) => Plain.Vector3.Dot(lhs.Value, rhs.Value);
        public static Vector3 operator +(Vector3 a, Vector3 b) => Of(a.Value + b.Value);
        public static Vector3 operator -(Vector3 a, Vector3 b) => Of(a.Value - b.Value);
        public static Vector3 operator -(Vector3 a) => Of(-a.Value);
        public static Vector3 operator *(Vector3 a, float d) => Of(a.Value * d);
        public static Vector3 operator /(Vector3 a, float d) => Of(a.Value / d);
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);
        internal Plain.Quaternion Value => new Plain.Quaternion(x, y, z, w);
        internal static Quaternion Of(Plain.Quaternion q) => new Quaternion(q.X, q.Y, q.Z, q.W);
        public static Quaternion Inverse(Quaternion rotation) => Of(Plain.Quaternion.Inverse(rotation.Value));
        public static Quaternion operator *(Quaternion lhs, Quaternion rhs) => Of(lhs.Value * rhs.Value);
        public static Vector3 operator *(Quaternion rotation, Vector3 point) => Vector3.Of(Plain.Vector3.Transform(point.Value, rotation.Value));
    }

    public struct Matrix4x4
    {
        float[,] entries;
        public float this[int row, int column] { get => entries[row, column]; set => (entries ??= new float[4, 4])[row, column] = value; }
    }

    public struct Color
    {
        public float r, g, b, a;
        public Color(float r, float g, float b, float a) => (this.r, this.g, this.b, this.a) = (r, g, b, a);
        public Color gamma => this;
    }

    public static class Mathf
    {
        public const float Deg2Rad = MathF.PI / 180;
        public static float Atan2(float y, float x) => MathF.Atan2(y, x);
        public static float Clamp(float value, float min, float max) => Math.Clamp(value, min, max);
    }

    public static class Time
    {
        public static float deltaTime => 0.02f;
        public static float fixedDeltaTime { get; set; } = 0.02f;
    }

    public struct LayerMask
    {
        public int value { get; set; }
        public static implicit operator LayerMask(int intVal) => new LayerMask { value = intVal };
        public static string LayerToName(int layer) => layer switch { 0 => "Default", 8 => "Debris", 9 => "Player", _ => "" };
    }

    public class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public sealed class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }

    public class Object { public virtual string name { get; set; } }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> Components = new List<Component>();
        public GameObject(string name) => (this.name, transform) = (name, AddComponent<Transform>());
        public Transform transform { get; }
        public int layer { get; set; }
        public bool activeSelf { get; private set; } = true;
        public void SetActive(bool value) => activeSelf = value;
        public T GetComponent<T>() => Components.OfType<T>().FirstOrDefault();
        public T[] GetComponentsInChildren<T>() => Components.OfType<T>()
            .Concat(transform.Children.Where(child => child.gameObject.activeSelf).SelectMany(child => child.gameObject.GetComponentsInChildren<T>()))
            .ToArray();

        public T AddComponent<T>() where T : Component
        {
            T component = Activator.CreateInstance<T>();
            component.gameObject = this;
            Components.Add(component);
            return component;
        }
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public override string name { get => gameObject.name; set => gameObject.name = value; }
        public Transform transform => gameObject.transform;
        public T GetComponent<T>() => gameObject.GetComponent<T>();
        public T GetComponentInChildren<T>() => gameObject.GetComponentsInChildren<T>().FirstOrDefault();
    }

    public class Behaviour : Component { public bool enabled { get; set; } = true; }
    public class MonoBehaviour : Behaviour { }

    public class Transform : Component
    {
        internal readonly List<Transform> Children = new List<Transform>();
        public Transform parent { get; private set; }
        public Vector3 localPosition { get; set; }
        public Quaternion localRotation { get; set; } = new Quaternion(0, 0, 0, 1);
        public Vector3 localScale { get; set; } = new Vector3(1, 1, 1);
        public Vector3 position => TransformPoint(default);
        public Quaternion rotation => parent == null ? localRotation : parent.rotation * localRotation;
        public Vector3 right => rotation * new Vector3(1, 0, 0);
        public Vector3 up => rotation * new Vector3(0, 1, 0);
        public Vector3 forward => rotation * new Vector3(0, 0, 1);

        public Vector3 TransformPoint(Vector3 position)
        {
            Vector3 inParent = localPosition + localRotation * Vector3.Of(position.Value * localScale.Value);
            return parent == null ? inParent : parent.TransformPoint(inParent);
        }

        public Vector3 InverseTransformPoint(Vector3 position)
        {
            Vector3 inParent = parent == null ? position : parent.InverseTransformPoint(position);
            return Vector3.Of((Quaternion.Inverse(localRotation) * (inParent - localPosition)).Value / localScale.Value);
        }

        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) => (localPosition, localRotation) = parent == null
            ? (position, rotation)
            : (parent.InverseTransformPoint(position), Quaternion.Inverse(parent.rotation) * rotation);

        public void SetParent(Transform parent, bool worldPositionStays)
        {
            (Vector3 place, Quaternion turn) = (position, rotation);
            this.parent?.Children.Remove(this);
            this.parent = parent;
            parent?.Children.Add(this);
            if (worldPositionStays) SetPositionAndRotation(place, turn);
        }
    }

    public struct BoneWeight
    {
        public int boneIndex0 { get; set; }
        public int boneIndex1 { get; set; }
        public int boneIndex2 { get; set; }
        public int boneIndex3 { get; set; }
        public float weight0 { get; set; }
        public float weight1 { get; set; }
        public float weight2 { get; set; }
        public float weight3 { get; set; }
    }

    public sealed class Mesh : Object
    {
        readonly List<int> corners = new List<int>();
        public Rendering.IndexFormat indexFormat { get; set; }
        public Vector3[] vertices { get; set; }
        public Vector3[] normals { get; set; }
        public Vector4[] tangents { get; set; }
        public Color[] colors { get; set; }
        public BoneWeight[] boneWeights { get; set; }
        public Matrix4x4[] bindposes { get; set; }
        public int subMeshCount { get; set; }
        public int[] triangles => corners.ToArray();
        public void SetTriangles(int[] triangles, int submesh) => corners.AddRange(triangles);
        public void RecalculateNormals() { }
        public void SetUVs(int channel, System.Collections.Generic.List<Vector2> uvs) { }
        public void RecalculateTangents() { }
    }

    public sealed class MeshFilter : Component { public Mesh sharedMesh { get; set; } }

    public class Renderer : Component
    {
        public bool enabled { get; set; }
        public Material[] sharedMaterials { get; set; }
    }

    public class MeshRenderer : Renderer { }

    public class SkinnedMeshRenderer : Renderer
    {
        public Mesh sharedMesh { get; set; }
        public Transform[] bones { get; set; }
        public bool updateWhenOffscreen { get; set; }
    }

    public enum TextureFormat { RGBA32 = 4 }
    public enum FilterMode { Point, Bilinear }
    public enum TextureWrapMode { Repeat, Clamp }
    public enum MaterialGlobalIlluminationFlags { BakedEmissive = 2 }

    public class Texture : Object
    {
        public int width { get; set; }
        public int height { get; set; }
        public FilterMode filterMode { get; set; }
        public TextureWrapMode wrapMode { get; set; }
    }

    public sealed class Texture2D : Texture
    {
        public Texture2D(int width, int height, TextureFormat textureFormat, bool mipChain, bool linear) { }
        public Color[] GetPixels() => Array.Empty<Color>();
        public void SetPixels(Color[] colors) { }
        public bool Reinitialize(int width, int height, TextureFormat format, bool hasMipMap) => true;
        public void Apply() { }
    }

    public static class ImageConversion
    {
        public static bool LoadImage(this Texture2D tex, byte[] data) => data[0] == 0x89 || data[0] == 0xFF;
    }

    public sealed class Shader : Object { public static Shader Find(string name) => new Shader(); }

    public class Material : Object
    {
        public Material(Shader shader) { }
        public Color color { get; set; }
        public Texture mainTexture { get; set; }
        public Vector2 mainTextureScale { get; set; }
        public Vector2 mainTextureOffset { get; set; }
        public int renderQueue { get; set; }
        public MaterialGlobalIlluminationFlags globalIlluminationFlags { get; set; }
        public void SetFloat(string name, float value) { }
        public void SetColor(string name, Color value) { }
        public void SetTexture(string name, Texture value) { }
        public void EnableKeyword(string keyword) { }
    }

    public struct Keyframe { public Keyframe(float time, float value, float inTangent, float outTangent) { } }
    public class AnimationCurve { public AnimationCurve(params Keyframe[] keys) { } }
    public sealed class AnimationClip : Object { public void SetCurve(string relativePath, Type type, string propertyName, AnimationCurve curve) { } }
    public class Animator : Behaviour { }

#if UNITY_6000_0_OR_NEWER
    public enum PhysicsMaterialCombine { Average, Multiply, Minimum, Maximum }

    public class PhysicsMaterial : Object
    {
        public PhysicsMaterial(string name) { }
        public PhysicsMaterialCombine frictionCombine { get; set; }
        public PhysicsMaterialCombine bounceCombine { get; set; }
#else
    public enum PhysicMaterialCombine { Average, Multiply, Minimum, Maximum }

    public class PhysicMaterial : Object
    {
        public PhysicMaterial(string name) { }
        public PhysicMaterialCombine frictionCombine { get; set; }
        public PhysicMaterialCombine bounceCombine { get; set; }
#endif
        public float bounciness { get; set; }
        public float dynamicFriction { get; set; }
        public float staticFriction { get; set; }
    }

    public class Physics
    {
        public static Vector3 gravity { get; set; } = new Vector3(0, -9.81f, 0);
        public static void SyncTransforms() { }
        public static void IgnoreCollision(Collider collider1, Collider collider2) { }
    }

    public class Collider : Component
    {
        public bool isTrigger { get; set; }
        public Surface sharedMaterial { get; set; }
        public LayerMask excludeLayers { get; set; }
    }

    public class SphereCollider : Collider { public float radius { get; set; } }
    public class BoxCollider : Collider { public Vector3 size { get; set; } }

    public class CapsuleCollider : Collider
    {
        public float radius { get; set; }
        public float height { get; set; }
    }

    public class MeshCollider : Collider
    {
        public Mesh sharedMesh { get; set; }
        public bool convex { get; set; }
    }

    public enum CollisionDetectionMode { Discrete, Continuous, ContinuousDynamic }
    public enum RigidbodyInterpolation { None, Interpolate }
    public enum ForceMode { Force }

    public class Rigidbody : Component
    {
#if UNITY_6000_0_OR_NEWER
        public Vector3 linearVelocity { get; set; }
        public float linearDamping { get; set; }
        public float angularDamping { get; set; }
#else
        public Vector3 velocity { get; set; }
        public float drag { get; set; }
        public float angularDrag { get; set; }
#endif
        public Vector3 angularVelocity { get; set; }
        public float mass { get; set; }
        public bool isKinematic { get; set; }
        public bool automaticCenterOfMass { get; set; }
        public bool automaticInertiaTensor { get; set; }
        public Vector3 centerOfMass { get; set; }
        public Vector3 worldCenterOfMass => transform.TransformPoint(centerOfMass);
        public Vector3 inertiaTensor { get; set; }
        public Quaternion inertiaTensorRotation { get; set; }
        public CollisionDetectionMode collisionDetectionMode { get; set; }
        public RigidbodyInterpolation interpolation { get; set; }
        public int solverIterations { get; set; }
        public Vector3 GetPointVelocity(Vector3 worldPoint) => default;
        public void ResetInertiaTensor() { }
        public void AddForce(Vector3 force, ForceMode mode) { }
        public void AddTorque(Vector3 torque, ForceMode mode) { }
        public void AddForceAtPosition(Vector3 force, Vector3 position, ForceMode mode) { }
    }

    public struct ContactPoint { public Vector3 point => default; }

    public class Collision
    {
        public Vector3 impulse => default;
        public Vector3 relativeVelocity => default;
        public Rigidbody rigidbody => null;
        public int contactCount => 0;
        public ContactPoint GetContact(int index) => default;
    }

    public enum ConfigurableJointMotion { Locked, Limited, Free }
    public struct SoftJointLimit { public float limit { get; set; } }
    public struct JointSpring { public float spring, damper, targetPosition; }

    public struct JointDrive
    {
        public float positionDamper { get; set; }
        public float maximumForce { get; set; }
    }

    public class Joint : Component
    {
        public Rigidbody connectedBody { get; set; }
        public Vector3 axis { get; set; }
        public Vector3 anchor { get; set; }
        public bool enablePreprocessing { get; set; }
    }

    public class ConfigurableJoint : Joint
    {
        public Vector3 secondaryAxis { get; set; }
        public ConfigurableJointMotion xMotion { get; set; }
        public ConfigurableJointMotion yMotion { get; set; }
        public ConfigurableJointMotion zMotion { get; set; }
        public ConfigurableJointMotion angularXMotion { get; set; }
        public ConfigurableJointMotion angularYMotion { get; set; }
        public ConfigurableJointMotion angularZMotion { get; set; }
        public SoftJointLimit lowAngularXLimit { get; set; }
        public SoftJointLimit highAngularXLimit { get; set; }
        public SoftJointLimit angularYLimit { get; set; }
        public SoftJointLimit angularZLimit { get; set; }
        public JointDrive angularXDrive { get; set; }
        public JointDrive angularYZDrive { get; set; }
    }

    public struct WheelFrictionCurve
    {
        public float extremumSlip { get; set; }
        public float extremumValue { get; set; }
        public float asymptoteSlip { get; set; }
        public float asymptoteValue { get; set; }
        public float stiffness { get; set; }
    }

    public class WheelCollider : Collider
    {
        public float radius { get; set; }
        public float mass { get; set; }
        public float suspensionDistance { get; set; }
        public JointSpring suspensionSpring { get; set; }
        public float forceAppPointDistance { get; set; }
        public WheelFrictionCurve forwardFriction { get; set; }
        public WheelFrictionCurve sidewaysFriction { get; set; }
        public float motorTorque { get; set; }
        public float brakeTorque { get; set; }
        public float steerAngle { get; set; }
        public bool isGrounded => true;
        public void ConfigureVehicleSubsteps(float speedThreshold, int stepsBelowThreshold, int stepsAboveThreshold) { }

        public void GetWorldPose(out Vector3 pos, out Quaternion quat) =>
            (pos, quat) = (transform.position - transform.up * (suspensionDistance * suspensionSpring.targetPosition), transform.rotation);
    }

    public struct ClothSkinningCoefficient { public float maxDistance, collisionSphereDistance; }
    public struct ClothSphereColliderPair { public ClothSphereColliderPair(SphereCollider a) { } }

    public sealed class Cloth : Component
    {
        public Vector3[] vertices => GetComponent<SkinnedMeshRenderer>().sharedMesh.vertices.Distinct().ToArray();
        public ClothSkinningCoefficient[] coefficients { get; set; }
        public CapsuleCollider[] capsuleColliders { get; set; }
        public ClothSphereColliderPair[] sphereColliders { get; set; }
        public float damping { get; set; }
        public float friction { get; set; }
        public bool useTethers { get; set; }
    }
}

namespace UnityEngine.Rendering
{
    public enum IndexFormat { UInt16, UInt32 }
    public enum CullMode { Off }
    public enum BlendMode { SrcAlpha = 5, OneMinusSrcAlpha = 10 }
    public enum RenderQueue { AlphaTest = 2450, Transparent = 3000 }
    public abstract class RenderPipelineAsset : Object { public virtual Shader defaultShader => null; }
    public sealed class GraphicsSettings : Object { public static RenderPipelineAsset currentRenderPipeline => null; }
}

namespace UnityEditor.AssetImporters
{
    public class ScriptedImporterAttribute : Attribute { public ScriptedImporterAttribute(int version, string ext) { } }
    public abstract class ScriptedImporter : UnityEngine.Object { public abstract void OnImportAsset(AssetImportContext ctx); }

    public class AssetImportContext
    {
        /// <summary>Identifiers must differ, so a second use of one throws.</summary>
        internal readonly Dictionary<string, UnityEngine.Object> Objects = new Dictionary<string, UnityEngine.Object>();
        internal readonly List<string> Log = new List<string>();
        public string assetPath { get; internal set; }
        public UnityEngine.Object mainObject { get; private set; }
        public void SetMainObject(UnityEngine.Object obj) => mainObject = obj;
        public void AddObjectToAsset(string identifier, UnityEngine.Object obj) => Objects.Add(identifier, obj);
        public void LogImportError(string msg, UnityEngine.Object obj = null) => Log.Add(msg);
        public void LogImportWarning(string msg, UnityEngine.Object obj = null) => Log.Add(msg);
    }
}
