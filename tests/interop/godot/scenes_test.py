"""Exported scenes, copied into a game, work there as they are."""

import math
import unittest
from typing import Any

from boxes import write_boxes, write_coin, write_crate, write_room
from godot import GODOT_PHYSICS, JOLT, SHARED_DIR, Job, Project, cook, demo_art, fresh_folder, physcook

AWKWARD = 'it\'s #1 [50%] & "é".obj'
WALL = {"wall": ((-1, 0, -0.1), (1, 2, 0.1))}
DEMO_PROPS = ("ball.ply", "barrel.glb", "mug.glb", "stool.glb")

# Compressed with Draco, and barely balanced.
CORPUS_PROPS = ("toilet.glb", "vase.fbx")


def placed(height: float) -> list[float]:
    return [0, height, 0, 0, 0, 0, 1]


class Scenes(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        work = fresh_folder("scenes")
        art = work / "art"
        surface = {"material.friction": 0.25, "material.restitution": 0.5}
        write_crate(art / "crate.obj", **{"mass.kg": 12, "mass.model": "solid", **surface})
        write_crate(art / "debris.obj", **{"body.layer": "Debris"})
        write_crate(art / "lift.obj", **{"body.motion": "kinematic"})
        write_crate(art / "pickup.obj", kind="trigger")
        write_crate(art / "jar.obj", kind="destructible", **{"mass.kg": 16, "fracture.pattern": "balanced"})
        write_crate(art / "urn.obj", kind="destructible", **{"mass.kg": 16, "fracture.pattern": "shards"})
        names = {'x" instance=ExtResource("1")]': ((0, 0, 0), (1, 1, 1)), "a/b:c_wheel": ((2, 0, 0), (3, 1, 1))}
        write_boxes(art / AWKWARD, names, {"kind": "scenery", "split": "none"})
        write_boxes(art / "far.obj", {"far": ((40000, 0, 0), (40001, 1, 1))}, {"kind": "prop"})
        write_boxes(art / "wall.obj", WALL, {"kind": "destructible", "fracture.anchors": ["bottom"], "mass.kg": 400})
        write_boxes(art / "tile.obj", {"tile": ((0, 0, 0), (0.3, 0.02, 0.3))}, {"kind": "prop"})
        write_room(art / "room.obj")
        ground = {"ice": ((-5, -1, -5), (0, 0, 5)), "rock": ((0, -1, -5), (5, 0, 5))}
        yard = {"kind": "level", "level.spawn": [1, 0, 2], "materials": {"ice": {"friction": 0.05}}}
        write_boxes(art / "yard.obj", {**ground, "KillZone": ((-20, -6, -20), (20, -4, 20))}, yard)
        cls.assets = cook([art], work / "out")
        demo = demo_art(work / "demo") / "props"
        cls.props = cook(
            [write_coin(demo / "coin.obj"), *(demo / name for name in DEMO_PROPS)], work / "props", "kind=prop"
        )
        if (corpus := SHARED_DIR / "corpus/props").exists():
            cls.props |= cook([corpus / name for name in CORPUS_PROPS], work / "corpus", "kind=prop")

        project = Project(work, '[layer_names]\n3d_physics/layer_3="debris"')
        scenes = {name: project.add(asset) for name, asset in (cls.assets | cls.props).items()}
        by_hand = project.folder / "by hand/box.tscn"
        exported = physcook("export", work / "out/assets/jar.obj.phys", "--to", "godot-scene", "-o", by_hand)
        assert exported.returncode == 0, exported.stderr
        scenes["by hand"] = "res://by hand/box.tscn"
        project.import_files()

        jobs = {("inspect", name): {} for name in scenes}
        for name, asset in cls.props.items():
            lowest = asset.metrics["center_of_mass_m"][1] - asset.metrics["rest_height_m"]
            jobs["settle", name] = {"placement": placed(0.02 - lowest), "seconds": 4}
        jobs["break_apart", "jar.obj"] = {"floor_height": 0, "point": [0.2, 0.5, 0.3], "impulse": 16 * 6}
        jobs["break_apart", "urn.obj"] = jobs["break_apart", "jar.obj"]
        jobs["break_apart", "wall.obj"] = {"floor_height": 0, "point": [0.8, 1.8, 0.1], "impulse": 400 * 5}
        jobs["fall_through", "pickup.obj"] = {"start": [0, 3, 0]}
        jobs["fall_through", "yard.obj"] = {"start": [10, 1, 0]}
        jobs["fall_through", "room.obj"] = {"start": [1, 2, 2]}
        listed = [Job(f"{script}.gd", scenes[name], given) for (script, name), given in jobs.items()]
        cls.results = {
            engine: dict(zip(jobs, project.run(listed, engine), strict=True)) for engine in (JOLT, GODOT_PHYSICS)
        }

    def nodes(self, name: str, *types: str) -> list[Any]:
        return [node for node in self.results[JOLT]["inspect", name]["nodes"] if not types or node["type"] in types]

    def in_both(self, script: str, name: str) -> list[Any]:
        return [results[script, name] for results in self.results.values()]

    def assert_near(self, found: list[float], expected: list[float], tolerance: float) -> None:
        self.assertLessEqual(math.dist(found, expected), tolerance, (found, expected))

    def test_each_kind_has_its_body(self) -> None:
        roots = {"crate.obj": "RigidBody3D", "lift.obj": "AnimatableBody3D", "pickup.obj": "Area3D"}
        roots |= {
            AWKWARD: "StaticBody3D",
            "room.obj": "StaticBody3D",
            "jar.obj": "RigidBody3D",
            "by hand": "RigidBody3D",
        }
        for name, root in roots.items():
            self.assertEqual(
                [(node["path"], node["type"]) for node in self.nodes(name) if "layer" in node], [(".", root)]
            )

    def test_a_box_has_its_mass_and_surface(self) -> None:
        body = self.nodes("crate.obj")[0]
        self.assertEqual((body["mass"], body["friction"], body["bounce"]), (12, 0.25, 0.5))
        self.assert_near(body["center"], [0, 0.3, 0], 1e-6)
        self.assert_near(body["inertia"], [0.6**2 + 0.8**2, 0.4**2 + 0.8**2, 0.4**2 + 0.6**2], 1e-5)

    def test_the_art_lies_where_the_source_has_it(self) -> None:
        crate = [-0.2, 0, -0.4, 0.2, 0.6, 0.4]
        expected = {
            "crate.obj": crate,
            "jar.obj": crate,
            AWKWARD: [0, 0, 0, 3, 1, 1],
            "yard.obj": [-5, -1, -5, 5, 0, 5],
        }
        for name, corners in (expected | {"far.obj": [40000, 0, 0, 40001, 1, 1]}).items():
            low, high = self.results[JOLT]["inspect", name]["art_bounds"]
            self.assert_near(low + high, corners, 1e-3)
        self.assert_near(self.nodes("far.obj")[0]["center"], [40000.5, 0.5, 0.5], 1e-3)

    def test_names_stay_text(self) -> None:
        self.assertEqual(self.results[JOLT]["inspect", AWKWARD]["name"], "it's #1 [50_] & _é_")
        self.assertEqual(len(self.nodes(AWKWARD, "MeshInstance3D")), 2)
        self.assertEqual(self.nodes(AWKWARD, "VehicleWheel3D"), [])

    def test_a_layer_is_found_by_its_name_in_the_project(self) -> None:
        self.assertEqual([self.nodes(name)[0]["layer"] for name in ("crate.obj", "debris.obj")], [1, 4])

    def test_props_rest_at_our_height(self) -> None:
        for name, asset in self.props.items():
            with self.subTest(name):
                self.assertAlmostEqual(
                    self.results[JOLT]["settle", name]["height"], asset.metrics["rest_height_m"], delta=0.005
                )

    def test_only_a_thin_prop_is_said_to_be_too_thin(self) -> None:
        for name, is_thin in (("tile.obj", True), ("crate.obj", False)):
            losses = self.assets[name].report["exports"][0]["losses"]
            self.assertEqual(any("penetration slop" in loss for loss in losses), is_thin)

    def test_a_trigger_reports_and_stops_nothing(self) -> None:
        for fall in self.in_both("fall_through", "pickup.obj"):
            self.assertEqual(len(fall["reports"]), 1)
            self.assertAlmostEqual(fall["height"], 3 - 2 * 5, delta=0.01)

    def test_a_level_has_its_spawn_surfaces_and_kill_volume(self) -> None:
        self.assertEqual(
            [(node["groups"], node["position"]) for node in self.nodes("yard.obj", "Marker3D")],
            [(["spawns"], [1, 0, 2])],
        )
        self.assert_near(sorted(node["friction"] for node in self.nodes("yard.obj", "StaticBody3D")), [0.05, 0.6], 1e-6)
        for fall in self.in_both("fall_through", "yard.obj"):
            self.assertIn(["kill_volumes"], fall["reports"])

    def test_a_floor_holds_from_behind(self) -> None:
        for fall in self.in_both("fall_through", "room.obj"):
            # The capsule is 2 m high.
            self.assertAlmostEqual(fall["height"], 1, delta=0.01)

    def test_a_destructible_stands_until_it_is_struck(self) -> None:
        for name, mass in (("jar.obj", 16), ("wall.obj", 400)):
            for run in self.in_both("break_apart", name):
                alone, struck, shattered = run["alone"], run["struck"], run["shattered"]
                self.assertEqual((len(alone["pieces"]), alone["signals"], alone["is_drawn_whole"]), (1, 0, True))
                self.assertLess(alone["pieces"][0]["moved"], 0.01)
                self.assertEqual(
                    (run["tap_breaks"], run["blow_breaks"], struck["is_drawn_whole"]), (False, True, False)
                )
                self.assertGreater(len(struck["pieces"]), 1)
                self.assertAlmostEqual(sum(piece["mass"] for piece in struck["pieces"]), mass, delta=1e-4 * mass)
                self.assertEqual(
                    sum(piece["meshes"] for piece in struck["pieces"]), self.assets[name].metrics["pieces"]
                )

                left = mass - run["freed_mass"]
                self.assertAlmostEqual(sum(piece["mass"] for piece in shattered["pieces"]), left, delta=1e-4 * mass)
                self.assertEqual({(piece["meshes"], piece["is_held"]) for piece in shattered["pieces"]}, {(1, False)})
                self.assertGreater(min(piece["height"] for piece in shattered["pieces"]), 0)

    def test_thin_shards_do_not_fall_through_the_floor(self) -> None:
        # Jolt leaves an overlap of up to 2 cm alone, which is more than they are thick.
        for run in self.in_both("break_apart", "urn.obj"):
            self.assertGreater(len(run["shattered"]["pieces"]), 10)
            self.assertGreater(min(piece["height"] for piece in run["shattered"]["pieces"]), -0.02)

    def test_anchored_pieces_stay_in_place(self) -> None:
        for run in self.in_both("break_apart", "wall.obj"):
            first, *loose = run["struck"]["pieces"]
            self.assertEqual((first["is_held"], first["moved"]), (True, 0))
            self.assertEqual({piece["is_held"] for piece in loose}, {False})


if __name__ == "__main__":
    unittest.main()
