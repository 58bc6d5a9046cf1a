// The importer and the scripts, run on UnityDeclarations.cs.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using Physcook;
using Physcook.Core;
using UnityEditor.AssetImporters;
using UnityEngine;
using static Checks;
using Plain = System.Numerics;

static class Prefabs
{
    static AssetImportContext ImportFile(string path)
    {
        var context = new AssetImportContext { assetPath = path };
        new Physcook.Editor.PhyscookImporter().OnImportAsset(context);
        return context;
    }

    static GameObject Import(string name) => (GameObject)ImportFile($"{Folder}/{name}.unity.physcook").mainObject;

    static void Send(MonoBehaviour script, params string[] messages)
    {
        foreach (string message in messages) script.GetType().GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(script, null);
    }

    static IEnumerable<Vector3> Skinned(SkinnedMeshRenderer skin) => skin.sharedMesh.vertices.Zip(skin.sharedMesh.boneWeights, (v, w) =>
    {
        Vector3 By(int bone)
        {
            Matrix4x4 m = skin.sharedMesh.bindposes[bone];
            float Row(int row) => m[row, 0] * v.x + m[row, 1] * v.y + m[row, 2] * v.z + m[row, 3];
            return skin.bones[bone].TransformPoint(new Vector3(Row(0), Row(1), Row(2)));
        }
        return By(w.boneIndex0) * w.weight0 + By(w.boneIndex1) * w.weight1 + By(w.boneIndex2) * w.weight2 + By(w.boneIndex3) * w.weight3;
    });

    /// <summary>The vertices of all that is drawn, in the world.</summary>
    static Plain.Vector3[] Drawn(GameObject root) => root.GetComponentsInChildren<MeshFilter>()
        .SelectMany(shown => shown.sharedMesh.vertices.Select(shown.transform.TransformPoint))
        .Concat(root.GetComponentsInChildren<SkinnedMeshRenderer>().SelectMany(Skinned))
        .Select(vertex => vertex.Value)
        .ToArray();

    static void ExpectMoved(Plain.Vector3[] before, GameObject root, Plain.Vector3 shift) =>
        Near(Drawn(root).Zip(before, (now, then) => (now - then - shift).Length()).Max(), 0, 1e-4);

    public static void TestEveryExportsArtFillsItsMirroredBounds()
    {
        foreach (string name in Directory.GetFiles(Folder, "*.unity.physcook").Select(path => Path.GetFileName(path).Replace(".unity.physcook", "")))
        {
            Json bounds = Physics(name)["bounds"];
            (float[] low, float[] high) = (bounds["min"].Floats(), bounds["max"].Floats());
            Plain.Vector3[] drawn = Drawn(Import(name));
            float error = Plain.Vector3.Distance(drawn.Aggregate(Plain.Vector3.Min), new Plain.Vector3(-high[0], low[1], low[2])) +
                          Plain.Vector3.Distance(drawn.Aggregate(Plain.Vector3.Max), new Plain.Vector3(-low[0], high[1], high[2]));
            Expect(error < 1e-3 * Math.Max(1, high[1] - low[1]), $"{name} is {error} m off");
        }
    }

    public static void TestAPropHasItsMaterialAndLayersAndAMissingLayerIsNamed()
    {
        AssetImportContext context = ImportFile($"{Folder}/brick.unity.physcook");
        var brick = (GameObject)context.mainObject;
        Collider box = brick.GetComponentsInChildren<Collider>().Single();
        Expect(!brick.GetComponent<Rigidbody>().isKinematic && !box.isTrigger, "it is no loose body");
        Near(box.sharedMaterial.dynamicFriction, 0.25, 0);
        Expect(box.gameObject.layer == 8 && box.excludeLayers.value == 0 && context.Log.Count == 0, "its layers are wrong");
        Expect(ImportFile($"{Folder}/coin.unity.physcook").Log.Single().Contains("no layer \"pickups\""), "no warning");
    }

    public static void TestATriggerStopsNothingAndSceneryHasNoRigidbody()
    {
        GameObject coin = Import("coin");
        Expect(coin.GetComponentsInChildren<Collider>().Single().isTrigger && coin.GetComponent<Rigidbody>().isKinematic, "the coin is solid");
        GameObject sign = Import("sign");
        Expect(sign.GetComponent<Rigidbody>() == null && sign.GetComponentsInChildren<MeshCollider>().Count(shape => !shape.convex) == 2, "the sign");
    }

    public static void TestADamagedFileIsAnError()
    {
        string path = $"{Folder}/damaged.bytes";
        foreach (int length in new[] { 5, 300 })
        {
            File.WriteAllBytes(path, File.ReadAllBytes($"{Folder}/brick.unity.physcook").Take(length).ToArray());
            AssetImportContext context = ImportFile(path);
            Expect(context.mainObject == null && context.Log.Count == 1, "it was not refused");
        }
    }

    public static void TestARagdollTakesOverWithItsSpeedAndCarriesItsSkin()
    {
        GameObject person = Import("character");
        Ragdoll ragdoll = person.GetComponent<Ragdoll>();
        Plain.Vector3[] standing = Drawn(person);
        Send(ragdoll, "Awake", "LateUpdate");
        foreach (Ragdoll.Limb limb in ragdoll.limbs) Near(limb.body.transform.position.Value, limb.savedPosition.Value, 1e-4);
        Near(ragdoll.limbs.Sum(limb => limb.body.mass), Physics("character")["ragdoll"]["bodies"].Items.Sum(body => body["mass"]["kg"].Float()), 1e-3);

        person.transform.localPosition += new Vector3(0, 0, 2 * Time.deltaTime);
        ragdoll.Fall();
        Send(ragdoll, "LateUpdate");
        foreach (Ragdoll.Limb limb in ragdoll.limbs)
        {
            Expect(!limb.body.isKinematic, "a limb is still held");
            Near(limb.body.linearVelocity.Value, new Plain.Vector3(0, 0, 2), 1e-2);
            limb.body.transform.localPosition += new Vector3(0, -1, 0);
        }
        Send(ragdoll, "LateUpdate");
        ExpectMoved(standing, person, new Plain.Vector3(0, -1, 2 * Time.deltaTime));
    }

    public static void TestWheelsRestWhereTheirArtIsAndTakeTheControls()
    {
        GameObject car = Import("vehicle");
        Vehicle vehicle = car.GetComponent<Vehicle>();
        Plain.Vector3[] saved = Drawn(car);
        (vehicle.throttle, vehicle.steering) = (1, 1);
        Send(vehicle, "Awake", "Start", "FixedUpdate", "LateUpdate");
        ExpectMoved(saved, car, default);
        foreach (Vehicle.Wheel wheel in vehicle.wheels)
        {
            Plain.Vector3[] art = wheel.art.SelectMany(node => Drawn(node.gameObject)).ToArray();
            wheel.collider.GetWorldPose(out Vector3 center, out _);
            Near((art.Aggregate(Plain.Vector3.Min) + art.Aggregate(Plain.Vector3.Max)) / 2, center.Value, 0.1 * wheel.collider.radius);
        }
        Expect(vehicle.wheels[0].collider.steerAngle > 10 && vehicle.wheels.Sum(wheel => wheel.collider.motorTorque) > 0, "it ignores its controls");
    }

    public static void TestAWallStandsUntilItIsStruckAndThenKeepsItsFoot()
    {
        GameObject wall = Import("wall");
        var world = new GameObject("World");
        wall.transform.SetParent(world.transform, false);
        Breakable breakable = wall.GetComponent<Breakable>();
        Plain.Vector3[] ByPiece() => breakable.pieces.SelectMany(piece => Drawn(piece.node.gameObject)).ToArray();
        Plain.Vector3[] intact = ByPiece();
        breakable.Strike(new Vector3(-3, 2, 0), 1e-3f);
        Expect(world.GetComponentsInChildren<Rigidbody>().Length == 1 && breakable.intactShapes.activeSelf, "a tap broke it");

        // Just enough for the bonds of the highest piece.
        int top = Enumerable.Range(0, breakable.pieces.Length).OrderBy(piece => breakable.pieces[piece].node.position.y).Last();
        float needed = breakable.bonds.Where(bond => bond.a == top || bond.b == top).Sum(bond => bond.strength) / 60;
        breakable.Strike(breakable.pieces[top].node.position, 1.001f * needed);
        Rigidbody[] bodies = world.GetComponentsInChildren<Rigidbody>();
        Expect(bodies.Length == 2 && bodies[0].isKinematic && !bodies[1].isKinematic, $"{bodies.Length} bodies");
        Expect(!breakable.intactShapes.activeSelf && bodies[1].GetComponentInChildren<MeshCollider>().convex, "the pieces have no shapes");
        Near(bodies.Sum(body => body.mass), 400, 1e-2);
        Near((bodies[0].worldCenterOfMass * bodies[0].mass + bodies[1].worldCenterOfMass * bodies[1].mass).Value / 400, new Plain.Vector3(-3, 1, 0), 1e-3);
        Expect(ByPiece().Zip(intact, Plain.Vector3.Distance).Max() < 1e-5, "a piece has jumped");
    }

    public static void TestABlowGoesToThePieceWhoseShapesHoldIt()
    {
        // Just inside a piece's corner, the centre of a neighbour is often nearer than its own.
        Breakable.Piece[] pieces = Import("wall").GetComponent<Breakable>().pieces;
        for (int index = 0; index < pieces.Length; index++)
        {
            pieces[index].shapes.SetActive(true);
            foreach (MeshCollider hull in pieces[index].shapes.GetComponentsInChildren<MeshCollider>())
            {
                Vector3[] corners = hull.sharedMesh.vertices;
                Vector3 middle = corners.Aggregate((a, b) => a + b) * (1f / corners.Length);
                foreach (Vector3 corner in corners)
                {
                    Vector3 inside = hull.transform.TransformPoint(corner * 0.9f + middle * 0.1f);
                    Breakable fresh = Import("wall").GetComponent<Breakable>();
                    float needed = fresh.bonds.Where(bond => bond.a == index || bond.b == index).Sum(bond => bond.strength) / 60;
                    fresh.Strike(inside, 1.001f * needed);
                    Expect(!fresh.gameObject.GetComponentsInChildren<MeshCollider>().Any(held => held.transform.parent.parent == fresh.pieces[index].node)
                        && !fresh.intactShapes.activeSelf, $"piece {index} holds");
                }
            }
            Expect(pieces[index].GapTo(pieces[index].node.position) < 0, "a centre lies outside its piece");
        }
        Near(pieces.Min(piece => piece.GapTo(new Vector3(-3, 1, 0.6f))), 0.5, 1e-3);
    }

    public static void TestCurtainsHangFromTheirTopAndAreDrawnOnce()
    {
        GameObject curtains = Import("cloth");
        Cloth cloth = curtains.GetComponentsInChildren<Cloth>().Single();
        Vector3[] vertices = cloth.vertices;
        float top = vertices.Max(vertex => vertex.y);
        Vector3[] pinned = vertices.Where((_, index) => cloth.coefficients[index].maxDistance == 0).ToArray();
        Expect(pinned.Length >= 2 && pinned.All(vertex => vertex.y > top - 0.2f), "its pins are not at the top");
        Expect(cloth.coefficients.Count(each => each.maxDistance == float.MaxValue) > vertices.Length / 2, "it is not free");

        // What stays rigid is the rod, and not a second copy of the fabric.
        int rigid = curtains.GetComponentsInChildren<MeshFilter>().Sum(shown => shown.sharedMesh.triangles.Length);
        Near(rigid, Physics("cloth")["cloth"]["meshes"].Items.Where(mesh => mesh["role"].Text() != "fabric").Sum(mesh => mesh["triangles"].Items.Count), 0);
    }
}
