"""Assets of several bodies and joints, as MuJoCo, OpenUSD and a plain reading of the GLBs see them."""

import unittest
from collections.abc import Iterator
from typing import Any

import mujoco
import numpy as np
from exports import ASSEMBLY_RUNS, TO_Z_UP, Array, Asset, assert_near, assert_same_mass, assets, box_of, gltf_json
from pxr import Gf, Usd, UsdGeom, UsdPhysics, UsdShade, Work

# On several threads, the physics parser of OpenUSD 25.05 now and then corrupts its heap.
Work.SetConcurrencyLimit(1)

KHR = "KHR_physics_rigid_bodies"
Kind = UsdPhysics.ObjectType

# A body's mass, its centre, and its inertia about that, in the asset's frame.
Lump = tuple[float, Array, Array]


def destructibles() -> Iterator[Asset]:
    return (asset for asset in assets(*ASSEMBLY_RUNS) if asset.report["kind"] == "destructible")


def matrix_of(x: float, y: float, z: float, w: float) -> Array:
    return np.array(Gf.Matrix3d(Gf.Quatd(w, x, y, z))).T


def combined(lumps: list[Lump]) -> Lump:
    mass = sum(lump[0] for lump in lumps)
    center = np.sum([own * at for own, at, _ in lumps], axis=0) / mass
    inertia = np.zeros((3, 3))
    for own, at, tensor in lumps:
        arm = at - center
        inertia += tensor + own * (np.eye(3) * (arm @ arm) - np.outer(arm, arm))
    return mass, center, inertia


def node_frames(gltf: Any) -> dict[int, Array]:
    """Of every node in the scene."""
    frames: dict[int, Array] = {}
    pending = [(index, np.eye(4)) for index in gltf["scenes"][gltf["scene"]]["nodes"]]
    while pending:
        index, above = pending.pop()
        node = gltf["nodes"][index]
        local = np.eye(4)
        local[:3, :3] = matrix_of(*node.get("rotation", [0, 0, 0, 1])) * node.get("scale", 1)
        local[:3, 3] = node.get("translation", 0)
        frames[index] = above @ (np.reshape(node["matrix"], (4, 4)).T if "matrix" in node else local)
        pending += [(child, frames[index]) for child in node.get("children", [])]
    return frames


def glb_lumps(gltf: Any, extension: str) -> list[Lump]:
    lumps = []
    for index, frame in node_frames(gltf).items():
        if motion := gltf["nodes"][index].get("extensions", {}).get(extension, {}).get("motion"):
            assert_near(frame[:3, :3] @ frame[:3, :3].T, np.eye(3), 1e-4)
            axes = frame[:3, :3] @ matrix_of(*motion.get("inertiaOrientation", [0, 0, 0, 1]))
            center = (frame @ [*motion["centerOfMass"], 1])[:3]
            lumps.append((motion["mass"], center, axes @ np.diag(motion["inertiaDiagonal"]) @ axes.T))
    return lumps


def usd_frame(stage: Any, path: Any) -> Array:
    prim = stage.GetPrimAtPath(path) if path else None
    return np.array(UsdGeom.Xformable(prim).ComputeLocalToWorldTransform(0)).T if prim else np.eye(4)


def usd_lumps(stage: Any) -> list[Lump]:
    lumps = []
    for path in UsdPhysics.LoadUsdPhysicsFromRange(stage, ["/"])[Kind.RigidBody][0]:
        mass, frame = UsdPhysics.MassAPI(stage.GetPrimAtPath(path)), usd_frame(stage, path)
        axes = frame[:3, :3] @ np.array(Gf.Matrix3d(Gf.Quatd(mass.GetPrincipalAxesAttr().Get()))).T
        center = (frame @ [*mass.GetCenterOfMassAttr().Get(), 1])[:3]
        lumps.append((mass.GetMassAttr().Get(), center, axes @ np.diag(mass.GetDiagonalInertiaAttr().Get()) @ axes.T))
    return lumps


def usd_joints(stage: Any) -> list[Any]:
    found = UsdPhysics.LoadUsdPhysicsFromRange(stage, ["/"])
    return [
        joint for kind in (Kind.FixedJoint, Kind.RevoluteJoint, Kind.D6Joint) for joint in found.get(kind, ([], []))[1]
    ]


def is_anchor(joint: Any) -> bool:
    """Whether it holds on to the asset's root, which is no rigid body."""
    return bool(joint.rel0.pathElementCount == 1)


def mujoco_lumps(asset: Asset, suffix: str) -> list[Lump]:
    model = mujoco.MjModel.from_xml_path(str(asset.file(suffix)))
    data = mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    lumps = []
    for body in range(1, model.nbody):
        axes = TO_Z_UP.T @ data.ximat[body].reshape(3, 3)
        inertia = axes @ np.diag(model.body_inertia[body]) @ axes.T
        lumps.append((model.body_mass[body], TO_Z_UP.T @ data.xipos[body], inertia))
    return lumps


def drop(asset: Asset, glued: bool) -> float:
    """How much the distances between the bodies change, when it is set down tilted on a floor."""
    spec = mujoco.MjSpec.from_file(str(asset.file(".mjcf.xml")))
    floor = asset.physics["bounds"]["min"][1] - 0.02 * asset.diagonal
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1], pos=[0, 0, floor])
    spec.option.gravity = [5, 3, -8]
    model = spec.compile()
    data = mujoco.MjData(model)
    data.eq_active[:] = glued

    def distances() -> Array:
        mujoco.mj_kinematics(model, data)
        return np.asarray(np.linalg.norm(data.xpos[1:, None] - data.xpos[None, 1:], axis=2))

    before = distances()
    mujoco.mj_step(model, data, nstep=400)
    return float(np.abs(distances() - before).max())


class EveryKind(unittest.TestCase):
    def test_the_bodies_add_up_alike_in_every_target(self) -> None:
        for asset in assets(*ASSEMBLY_RUNS):
            expected = combined(mujoco_lumps(asset, ".mjcf.xml"))
            assert_near(expected[0], asset.metric("mass_kg"), 1e-4 * expected[0])
            for target, lumps in {
                "gltf": glb_lumps(gltf_json(asset.file(".gltf.glb")), KHR),
                "godot": glb_lumps(gltf_json(asset.file(".godot.glb")), "OMI_physics_body"),
                "usd": usd_lumps(Usd.Stage.Open(str(asset.file(".usda")))),
            }.items():
                with self.subTest(asset.name + " " + target):
                    self.assertGreater(len(lumps), 1)
                    mass, center, inertia = combined(lumps)
                    assert_near(mass, expected[0], 1e-5 * mass)
                    assert_near(center, expected[1], 1e-5 * asset.diagonal)
                    assert_near(inertia, expected[2], 1e-4 * np.trace(inertia))
            # Each light link within a joint of several freedoms adds a thousandth of its body.
            assert_near(combined(mujoco_lumps(asset, ".urdf"))[0], expected[0], 3e-3 * expected[0])

    def test_the_two_frames_of_each_joint_meet(self) -> None:
        for asset in assets(*ASSEMBLY_RUNS):
            with self.subTest(asset.name):
                gltf = gltf_json(asset.file(".gltf.glb"))
                frames = node_frames(gltf)
                for index, frame in frames.items():
                    if joint := gltf["nodes"][index].get("extensions", {}).get(KHR, {}).get("joint"):
                        self.assertLess(joint["joint"], len(gltf["extensions"][KHR]["physicsJoints"]))
                        assert_near(frame[:3, 3], frames[joint["connectedNode"]][:3, 3], 1e-5 * asset.diagonal)
                stage = Usd.Stage.Open(str(asset.file(".usda")))
                self.assertTrue(usd_joints(stage))
                for joint in usd_joints(stage):
                    first = usd_frame(stage, joint.body0) @ [*joint.localPose0Position, 1]
                    second = usd_frame(stage, joint.body1) @ [*joint.localPose1Position, 1]
                    # The schema holds a point of the world in floats, so an anchor is off by up to half a step of one.
                    rounding = is_anchor(joint) * float(np.spacing(np.float32(np.abs(second[:3]).max()))) / 2
                    assert_near(first, second, 1e-5 * asset.diagonal + rounding)

    def test_the_art_stays_where_it_was(self) -> None:
        for asset in assets(*ASSEMBLY_RUNS):
            for suffix in (".gltf.glb", ".godot.glb"):
                gltf = gltf_json(asset.file(suffix))
                if "skins" in gltf:
                    continue
                corners = []
                for index, frame in node_frames(gltf).items():
                    for part in (
                        gltf["meshes"][gltf["nodes"][index]["mesh"]]["primitives"]
                        if "mesh" in gltf["nodes"][index]
                        else []
                    ):
                        accessor = gltf["accessors"][part["attributes"]["POSITION"]]
                        corners += [(frame @ [*accessor[end], 1])[:3] for end in ("min", "max")]
                bounds = asset.physics["bounds"]
                with self.subTest(asset.name + suffix):
                    assert_near(box_of(np.array(corners)), [bounds["min"], bounds["max"]], 0.01 * asset.diagonal)


class Destructibles(unittest.TestCase):
    def test_the_pieces_add_up_to_the_whole(self) -> None:
        for asset in destructibles():
            for suffix in (".mjcf.xml", ".urdf"):
                with self.subTest(asset.name + suffix):
                    lumps = mujoco_lumps(asset, suffix)
                    self.assertEqual(len(lumps), asset.metric("pieces"))
                    assert_same_mass(asset, *combined(lumps))

    def test_bonds_break_at_our_strength_in_usd(self) -> None:
        for asset in destructibles():
            with self.subTest(asset.name):
                joints = usd_joints(Usd.Stage.Open(str(asset.file(".usda"))))
                bonds = asset.physics["fracture"]["bonds"]
                self.assertEqual(len(joints), asset.metric("bonds"))
                self.assertEqual(sum(map(is_anchor, joints)), sum(bond["b"] < 0 for bond in bonds))
                ours = sorted(bond["strength"] for bond in bonds)
                np.testing.assert_allclose(sorted(joint.breakForce for joint in joints), ours, rtol=1e-6)

    def test_anchors_go_with_the_asset_when_it_is_referenced_elsewhere(self) -> None:
        wall = next(asset for asset in assets("pieces") if asset.name == "far wall.obj")
        stage = Usd.Stage.CreateInMemory()
        placed = UsdGeom.Xform.Define(stage, "/Placed")
        placed.GetPrim().GetReferences().AddReference(str(wall.file(".usda")))
        placed.AddTranslateOp().Set((7, 8, 9))
        anchors = [joint for joint in usd_joints(stage) if is_anchor(joint)]
        self.assertTrue(anchors)
        for joint in anchors:
            held = usd_frame(stage, joint.body1) @ [*joint.localPose1Position, 1]
            # Floats are 4 mm apart out there.
            assert_near(usd_frame(stage, joint.body0) @ [*joint.localPose0Position, 1], held, 0.004)

    def test_every_piece_is_a_node_and_the_cuts_have_the_arts_materials(self) -> None:
        for asset in destructibles():
            fracture = asset.physics["fracture"]
            meshes = [piece["mesh"] for piece in fracture["pieces"] if "mesh" in piece]
            faces = {
                pair for mesh in meshes for pair in zip(mesh["triangle_faces"], mesh["triangle_materials"], strict=True)
            }
            of_art = {material for face, material in faces if face == 0}
            self.assertTrue(any(face > 1 for face, _ in faces))
            self.assertEqual({material for _, material in faces}, of_art)
            wanted = {fracture["art_materials"][material] for material in of_art - {-1}}
            for suffix in (".gltf.glb", ".godot.glb", ".unreal.glb"):
                with self.subTest(asset.name + suffix):
                    gltf = gltf_json(asset.file(suffix))
                    shown = [
                        gltf["meshes"][node["mesh"]]
                        for node in map(gltf["nodes"].__getitem__, node_frames(gltf))
                        if "mesh" in node
                    ]
                    pieces = [mesh for mesh in shown if not mesh["name"].startswith(("UCX_", "UBX_", "USP_", "UCP_"))]
                    self.assertEqual(len(pieces), asset.metric("pieces"))
                    used = {
                        gltf["materials"][part["material"]].get("name", "")
                        for mesh in pieces
                        for part in mesh["primitives"]
                        if "material" in part
                    }
                    self.assertEqual(used, wanted)
                    if suffix == ".unreal.glb":
                        hosts = {mesh["name"][4:].rpartition("_")[0] for mesh in shown if mesh not in pieces}
                        self.assertEqual(hosts, {mesh["name"] for mesh in pieces})
            stage = Usd.Stage.Open(str(asset.file(".usda")))
            bound = [prim for prim in stage.Traverse() if prim.HasRelationship("material:binding")]
            paths = {UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()[0].GetPath() for prim in bound}
            self.assertEqual(len(paths), len(of_art - {-1}))

    def test_welds_hold_the_pieces_in_mujoco_until_they_are_switched_off(self) -> None:
        asset = next(asset for asset in assets("pieces") if asset.name == "post.obj")
        self.assertLess(drop(asset, glued=True), 0.02 * asset.diagonal)
        self.assertGreater(drop(asset, glued=False), 0.1 * asset.diagonal)


if __name__ == "__main__":
    unittest.main()
