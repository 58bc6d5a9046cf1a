"""validate.engines on a character, a vehicle and a cloth: each passes in Godot, and fails once its scene is spoilt."""

import os
import subprocess
import unittest
from unittest import mock

from godot import GODOT, PHYSCOOK, cook, fresh_folder

# Stands in for Godot, and spoils the scene just before the real one imports it.
SPOILER = r"""#!/bin/sh
case "$*" in *--import*)
    sed -i -e 's|^\(angular_limit_./upper_angle\) = .*|\1 = 3.0|' \
        -e 's|^\(angular_limit_./lower_angle\) = .*|\1 = -3.0|' \
        -e 's/^pivot = Transform3D(\(.*\), [^,]*)/pivot = Transform3D(\1, 0.1)/' \
        -e '/type="Node3D"/,/^$/s/^size = .*/size = 0.001/' \
        -e 's/^drive_share = .*/drive_share = 0.1/' \
        -e 's/^brake_torque = .*/brake_torque = 200.0/' \
        -e 's/^wheel_rest_length = .*/wheel_rest_length = 0.35/' \
        -e 's/^steering_angles = .*/steering_angles = Vector3(0, 0, 0)/' \
        -e 's/^linear_stiffness = .*/linear_stiffness = 0.03/' \
        -e 's/^pinned_points = \[[0-9]*, /pinned_points = [/' \
        "$3/asset.tscn"
esac
"""

FAULTS = {
    "characters/dog.glb": ["opens by", "open.", "past its limit", "without the velocity"],
    "vehicles/car.glb": ["Height of the centre", "Time to 50 km/h", "Distance to stop", "Curvature"],
    "vehicles/trailer.glb": ["Height of the centre"],
    "cloth/curtains.glb": ["stretches by", "a pin is"],
}


class RigProofs(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        work = fresh_folder("rig_proofs")
        subprocess.run([PHYSCOOK.with_name("make_rigs"), work / "art"], check=True)
        sources = [work / "art" / name for name in FAULTS]
        cls.sound = cook(sources, work / "sound", "validate.engines=godot", root=work / "art")
        spoiler = work / "spoiler"
        spoiler.write_text(f'{SPOILER}exec "{GODOT}" "$@"\n')
        spoiler.chmod(0o755)
        with mock.patch.dict(os.environ, PHYSCOOK_GODOT=str(spoiler)):
            cls.spoilt = cook(sources, work / "spoilt", "validate.engines=godot", root=work / "art")

    def test_sound_ones_pass_with_figures_and_a_replay(self):
        self.assertEqual({asset.report["kind"] for asset in self.sound.values()}, {"character", "vehicle", "cloth"})
        for name, asset in self.sound.items():
            self.assertEqual(asset.status_of("engine.godot"), "pass", (name, asset.report["findings"]))
            self.assertTrue(any(metric.startswith("godot_") for metric in asset.metrics), name)
            self.assertTrue(any(replay.startswith("godot-") for replay in asset.replays), name)

    def test_each_planted_fault_is_found(self):
        for name, phrases in FAULTS.items():
            findings = self.spoilt[name].findings("engine.differs")
            for phrase in phrases:
                self.assertTrue(any(phrase in finding["message"] for finding in findings), (phrase, findings))
            for finding in findings:
                self.assertIn(finding["replay"], self.spoilt[name].replays)


if __name__ == "__main__":
    unittest.main()
