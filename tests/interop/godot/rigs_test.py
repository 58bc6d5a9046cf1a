"""Characters, vehicles and cloth, used in Godot as a game would use them."""

import json
import math
import shutil
import subprocess
import unittest

from godot import GODOT_PHYSICS, PHYSCOOK, SHARED_DIR, Job, Project, cook, fresh_folder

KINDS = {"characters": "character", "vehicles": "vehicle", "cloth": "cloth"}
FIFTY_KMH = 50 / 3.6


def write_art(folder):
    """Generated art and, if there is a corpus, its characters, its vehicles and its curtains at life size."""
    subprocess.run([PHYSCOOK.with_name("make_rigs"), folder], check=True)
    blocks = {f"{name}/**": {"kind": kind} for name, kind in KINDS.items()}
    blocks["one_mesh.glb"] = {"vehicle.forward": "+x"}
    blocks["robed.glb"] = {"cloth.parts": ["Robe"]}
    scales = SHARED_DIR / "corpus/scales.tsv"
    if scales.exists():
        for name in ("characters", "vehicles"):
            shutil.copytree(scales.parent / name, folder / name / "corpus", copy_function=shutil.copyfile)
        for line in scales.read_text().splitlines()[1:]:
            path, scale, _ = line.split("\t")
            if not path.startswith("cloth/"):
                blocks[path.replace("/", "/corpus/")] = {"import.scale": float(scale)}
    (folder / "physcook.json").write_text(json.dumps({"assets": blocks}))


def setUpModule():
    global ASSETS, PROJECT, SCENES
    folder = fresh_folder("rigs")
    write_art(folder / "art")
    ASSETS = cook([folder / "art"], folder / "out")
    PROJECT = Project(folder)
    # All in one folder, as they were written, so that a character finds its cloth.
    shutil.copytree(folder / "out/assets", PROJECT.folder / "art", ignore=shutil.ignore_patterns("*.json"))
    SCENES = {name: "res://art/" + asset.scene_files[0].removeprefix("assets/") for name, asset in ASSETS.items()}
    PROJECT.import_files()


def of_kind(kind):
    return [asset for asset in ASSETS.values() if asset.report["kind"] == kind]


def run_each(script, assets, input_of, **options):
    results = PROJECT.run([Job(script, SCENES[asset.name], input_of(asset)) for asset in assets], **options)
    return zip(assets, results, strict=True)


def death(asset, by_simulator=False):
    size = max(asset.metrics["size_m"])
    return {"size": size, "velocity": [size, 0, 0.5 * size], "by_simulator": by_simulator}


class Characters(unittest.TestCase):
    def expect_death(self, asset, seen):
        size = death(asset)["size"]
        self.assertEqual(seen["bodies"], asset.metrics["bodies"])
        self.assertEqual(seen["joints"], seen["bodies"] - 1)
        self.assertAlmostEqual(seen["mass"] / asset.metrics["mass_kg"], 1, 3)
        self.assertLess(seen["scale_error"], 1e-3)
        if asset.status_of("ragdoll.handover") != "skipped":
            self.assertGreater(seen["clip_movement"], 0.001 * size)
        # One tick of gravity has been added.
        wanted = [a + b for a, b in zip(seen["wanted_velocity"], [0, -9.8 / 60, 0], strict=True)]
        self.assertLess(math.dist(seen["velocity"], wanted), 0.1 * size)
        self.assertLess(seen["first_skin_step"], 0.001)
        self.assertLess(seen["peak_gap"], 0.03)
        self.assertLess(seen["last_gap"], 0.01)
        self.assertLess(seen["skin_drift"], 0.04 * size)
        self.assertGreater(seen["lowest"], 0)
        self.assertLess(seen["highest"], 0.45 * size)

    def test_each_plays_a_clip_and_then_falls_with_its_skin_and_its_speed(self):
        for asset, seen in run_each("die.gd", of_kind("character"), death):
            with self.subTest(asset.name):
                self.expect_death(asset, seen)
                self.assertLess(seen["recovered_error"], 0.002)
                worn = [name for name in ASSETS if name.startswith(asset.name + "#")]
                self.assertEqual((seen["cloths"], seen["hidden_meshes"]), (len(worn), len(worn)))
                # The pins have kept their place on the body, through the walk and the fall.
                for before, after in zip(*seen["pin_distances"], strict=True):
                    self.assertLess(after, before + 0.05)
        self.assertLessEqual({"characters/caped.glb#Cape", "characters/robed.glb#Robe"}, set(ASSETS))

    def test_godots_own_call_hands_over_too(self):
        for asset, seen in run_each("die.gd", [ASSETS["characters/awkward.glb"]], lambda one: death(one, True)):
            self.expect_death(asset, seen)

    def test_they_fall_on_godot_physics_too(self):
        for asset, seen in run_each("die.gd", of_kind("character"), death, engine=GODOT_PHYSICS):
            with self.subTest(asset.name):
                self.assertLess(seen["last_gap"], 0.03)
                self.assertLess(seen["highest"], 0.45 * death(asset)["size"])


def self_propelled():
    return [asset for asset in of_kind("vehicle") if "hitch_m" not in asset.metrics]


def drive(asset):
    return {"speed": min(FIFTY_KMH, 0.8 * asset.metrics["top_speed_m_s"])}


class Vehicles(unittest.TestCase):
    def expect_drive(self, asset, seen):
        wheels = asset.metrics["wheels"]
        self.assertEqual(seen["wheels_on_ground"], wheels)
        self.assertLess(abs(seen["ride_error"]), 0.005)
        self.assertLess(seen["tilt"], 0.005)
        self.assertGreaterEqual(seen["speed"], drive(asset)["speed"])
        # At one rate of slowing, the distance goes with the square of the speed.
        ours = asset.metrics["braking_distance_m"] * (seen["speed"] / asset.metrics["braking_from_m_s"]) ** 2
        self.assertAlmostEqual(seen["braking_distance"] / ours, 1, delta=0.25)
        self.assertLess(seen["stopped_speed"], 0.01)
        self.assertLess(seen["reverse_speed"], -0.5)
        left, right = seen["curvatures"]
        self.assertGreater(left, 0.03)
        self.assertAlmostEqual(-right / left, 1, delta=0.1)
        self.assertGreater(seen["upright"], 0.95)
        self.assertLess(max(seen["creeps"]), 0.01)
        self.assertLess(max(map(abs, seen["wheel_art_bottoms"])), 0.01)
        self.assertEqual(len(seen["rolling_speeds"]), wheels)
        for rolling in seen["rolling_speeds"]:
            self.assertAlmostEqual(rolling / seen["speed"], 1, delta=0.03)

    def test_each_stands_drives_stops_steers_and_parks(self):
        for asset, seen in run_each("drive.gd", self_propelled(), drive):
            with self.subTest(asset.name):
                self.expect_drive(asset, seen)

    def test_they_do_on_godot_physics_too(self):
        for asset, seen in run_each("drive.gd", self_propelled(), drive, engine=GODOT_PHYSICS):
            with self.subTest(asset.name):
                self.expect_drive(asset, seen)

    def test_a_caliper_and_a_mudguard_steer_and_do_not_spin(self):
        [(_, seen)] = run_each("carry.gd", [ASSETS["vehicles/open_wheeler.glb"]], lambda _: {})
        self.assertGreater(seen["speed"], 1)
        self.assertGreater(seen["steering"], 0.3)
        self.assertEqual(len(seen["forward_axes"]), 2)
        for axis in seen["forward_axes"]:
            self.assertLess(math.dist(axis, [math.sin(seen["steering"]), 0, math.cos(seen["steering"])]), 0.02)

    def test_a_trailer_parks_follows_a_car_and_parks_again(self):
        trailers = [ASSETS["vehicles/trailer.glb"], ASSETS["vehicles/cart.glb"]]
        for asset, seen in run_each("tow.gd", trailers, lambda _: {"car": SCENES["vehicles/car.glb"]}):
            with self.subTest(asset.name):
                self.assertLess(max(seen["parked_tilt"], seen["left_tilt"]), 0.03)
                self.assertGreater(seen["speed"], 4)
                self.assertLess(abs(seen["side_slip"]), 0.1 * seen["speed"])
                # In a steady turn both go round at one rate.
                self.assertAlmostEqual(seen["turn_ratio"], 1, delta=0.05)
                self.assertLess(seen["hitch_gap"], 0.02)
                self.assertLess(seen["left_speed"], 0.02)


class Cloth(unittest.TestCase):
    def test_a_curtain_hangs_from_its_pins_yields_to_a_ball_and_can_be_carried_off(self):
        [(_, seen)] = run_each("hang.gd", [ASSETS["cloth/curtains.glb"]], lambda _: {})
        moves = {
            key: list(map(math.dist, seen["rest"], seen[key])) for key in ("hanging", "walking", "pushed", "carried")
        }
        self.assertGreater(len(seen["pins"]), 1)
        for distances in moves.values():
            self.assertLess(max(distances[pin] for pin in seen["pins"]), 0.001)
        hem, hanging_hem = (min(point[1] for point in seen[key]) for key in ("rest", "hanging"))
        self.assertAlmostEqual(hanging_hem, hem, delta=0.03)
        # At 0.5 m/s, a drag of 2 a second holds it back by a tenth of its drop. Pins that whip it would crumple it.
        drop = max(point[1] for point in seen["rest"]) - hem
        self.assertAlmostEqual(max(moves["walking"]) / drop, 0.1, delta=0.04)
        self.assertGreater(max(map(math.dist, seen["hanging"], seen["pushed"])), 0.2)
        self.assertLess(max(moves["carried"]), 0.3)

    def test_each_loads_on_godot_physics_too(self):
        for _, seen in run_each("hang.gd", of_kind("cloth"), lambda _: {}, engine=GODOT_PHYSICS):
            self.assertLess(max(math.dist(seen["rest"][pin], seen["hanging"][pin]) for pin in seen["pins"]), 0.001)


if __name__ == "__main__":
    unittest.main()
