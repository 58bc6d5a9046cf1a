"""A blow on a pane that lies deep in a wall breaks the glass, and leaves the frame and the wall."""

import math
import unittest
from typing import Any

from boxes import Point, write_boxes
from godot import GODOT_PHYSICS, JOLT, Job, Project, cook, fresh_folder

WALL: dict[str, tuple[Point, Point]] = {
    "stone_below": ((-2, 0, -0.25), (2, 1, 0.25)),
    "stone_above": ((-2, 3, -0.25), (2, 4, 0.25)),
    "stone_left": ((-2, 1, -0.25), (-1, 3, 0.25)),
    "stone_right": ((1, 1, -0.25), (2, 3, 0.25)),
    "metal_below": ((-1, 1, -0.15), (1, 1.2, 0.15)),
    "metal_above": ((-1, 2.8, -0.15), (1, 3, 0.15)),
    "metal_left": ((-1, 1.2, -0.15), (-0.8, 2.8, 0.15)),
    "metal_right": ((0.8, 1.2, -0.15), (1, 2.8, 0.15)),
    "glass": ((-0.8, 1.2, -0.05), (0.8, 2.8, 0.05)),
}

# In the plane of the wall's face, where a ray meets the intact collision.
BEFORE_GLASS = [[x, y, 0.25] for x in (-0.55, 0.1, 0.55) for y in (1.45, 2.1, 2.55)]
ON_STONE = [[-1.1, 2, 0.25], [1.1, 2, 0.25], [0, 0.9, 0.25], [0, 3.1, 0.25]]


class GlazedWall(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        work = fresh_folder("glazed")
        for motion in ("dynamic", "static"):
            write_boxes(
                work / f"art/{motion}.obj", WALL, {"kind": "destructible", "body.motion": motion, "materials": {}}
            )
        project = Project(work)
        scenes = [project.add(asset) for asset in cook([work / "art"], work / "out").values()]
        project.import_files()
        ball = {"point": [0.1, 2.1, 0.25], "radius": 0.3, "mass": 100, "speed": 14}
        given = {**ball, "strikes": BEFORE_GLASS + ON_STONE, "impulse": 1400}
        jobs = [Job("throw_at.gd", scene, given) for scene in scenes]
        cls.runs = {engine: project.run(jobs, engine) for engine in (JOLT, GODOT_PHYSICS)}

    def assert_only_glass_is_loose(self, pieces: list[Any]) -> None:
        self.assertGreater(len(pieces), 1)
        for x, y, z in (piece["from"] for piece in pieces[1:]):
            self.assertTrue(abs(x) < 0.8 and 1.2 < y < 2.8 and abs(z) < 0.05, (x, y, z))

    def test_a_strike_goes_to_the_piece_whose_shapes_are_nearest(self) -> None:
        for run in self.runs[JOLT] + self.runs[GODOT_PHYSICS]:
            for point, pieces in zip(BEFORE_GLASS + ON_STONE, run["struck"], strict=True):
                with self.subTest(point):
                    if point in ON_STONE:
                        self.assertEqual(len(pieces), 1)
                    else:
                        self.assert_only_glass_is_loose(pieces)

    def test_a_ball_breaks_the_pane_and_leaves_the_wall(self) -> None:
        for run in self.runs[JOLT] + self.runs[GODOT_PHYSICS]:
            self.assert_only_glass_is_loose(run["thrown"])
            self.assertLess(math.dist(run["thrown"][0]["from"], run["thrown"][0]["to"]), 0.03)

    def test_the_ball_goes_through_and_most_shards_fall_out(self) -> None:
        for run in self.runs[JOLT]:
            self.assertLess(run["ball"][2], -0.5)
            shards = run["thrown"][1:]
            self.assertGreater(sum(shard["to"][1] < 1 for shard in shards), len(shards) / 2)


if __name__ == "__main__":
    unittest.main()
