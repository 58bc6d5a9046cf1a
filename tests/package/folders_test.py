"""Folders of art as people really keep them, and other people's files."""

import json
import os
import shutil
import subprocess
import unittest
from pathlib import Path
from typing import Any

from support import BUILD, WithArt, run

SAMPLES = Path("/usr/share/assimp/models")


class Folders(WithArt):
    def attempt(self, *words: str | Path, **variables: str) -> subprocess.CompletedProcess[str]:
        command = [BUILD / "bin/physcook", *words]
        environment = os.environ | variables
        return subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True, check=False)

    def assets(self, output: str) -> dict[str, Any]:
        report = json.loads((self.folder / output / "report.json").read_bytes())
        return {asset["source"]: asset for asset in report["assets"]}


class AsPeopleKeepThem(Folders):
    def setUp(self) -> None:
        super().setUp()
        self.sources = self.folder / "sources"
        self.sources.mkdir()
        shutil.copy(self.folder / "art/props/arch.obj", self.sources)
        shutil.copy(self.folder / "art/props/arch.mtl", self.sources)

    def test_names_and_encodings_change_nothing(self) -> None:
        settings = '{"mass.density": 812.5}'
        (self.sources / "arch.obj.physcook.json").write_text(settings)
        twin = self.sources / "Мои модели" / "石の アーチ (é).OBJ"
        (twin.parent / "Mats").mkdir(parents=True)
        shutil.copy(self.sources / "arch.mtl", twin.parent / "Mats/ARCH.mtl")
        text = (self.sources / "arch.obj").read_text().replace("arch.mtl", r"mats\arch.MTL").replace(" ", "\t")
        twin.write_text(text.replace("\n", "\r\n  "), encoding="utf-16")
        Path(f"{twin}.physcook.json").write_text("// Oak\r\n" + settings.replace("}", ",}"), encoding="utf-8-sig")

        self.assertEqual(self.attempt("run", "sources", "-o", "out").returncode, 0)
        clean, awkward = self.assets("out").values()
        self.assertEqual(awkward["source"], str(twin.relative_to(self.sources)))
        self.assertEqual(awkward["metrics"], clean["metrics"])
        self.assertEqual(*([finding["message"] for finding in asset["findings"]] for asset in (awkward, clean)))
        self.assertAlmostEqual(clean["metrics"]["mass_kg"] / clean["metrics"]["volume_m3"], 812.5, places=3)

    def test_a_decimal_comma_locale_changes_nothing(self) -> None:
        if not Path("/usr/share/i18n/locales/de_DE").exists():
            self.skipTest("locales is not installed")
        run("localedef", "-i", "de_DE", "-f", "ISO-8859-1", self.folder / "de_DE")
        german = {"LOCPATH": str(self.folder), "LC_ALL": "de_DE"}
        self.assertEqual(run("locale", "decimal_point", env=german), ",\n")
        options = ("--set", "import.scale=0.5", "--set", "export.targets=usd,mjcf,urdf,obj,json")
        self.assertEqual(self.attempt("run", "sources", "-o", "plain", *options).returncode, 0)
        self.assertEqual(self.attempt("run", "sources", "-o", "german", *options, **german).returncode, 0)
        asset = self.assets("plain")["arch.obj"]
        self.assertEqual(self.assets("german")["arch.obj"], asset)
        for name in [asset["cooked"], *(file for export in asset["exports"] for file in export["files"])]:
            self.assertEqual((self.folder / "german" / name).read_bytes(), (self.folder / "plain" / name).read_bytes())

    def test_links_that_lead_round_or_nowhere_stop_nothing(self) -> None:
        (self.sources / "again").symlink_to(".")
        (self.sources / "loop.obj").symlink_to("loop.obj")
        (self.sources / "gone.glb").symlink_to("elsewhere.glb")
        self.assertEqual(self.attempt("run", "sources", "-o", "out").returncode, 1)
        assets = self.assets("out")
        self.assertEqual(list(assets), ["arch.obj", "gone.glb", "loop.obj"])
        self.assertEqual(assets["arch.obj"]["status"], "pass")
        for name in ("gone.glb", "loop.obj"):
            self.assertRegex(assets[name]["findings"][0]["message"], f"{name}.*link")


@unittest.skipUnless(SAMPLES.exists(), "assimp-testmodels is not installed")
class AssimpSamples(Folders):
    def test_each_is_cooked_or_refused_for_a_stated_reason(self) -> None:
        done = self.attempt("cook", SAMPLES, "-o", "out", "--no-cache", "--set", 'exclude=["invalid/"]')
        self.assertEqual(done.returncode, 1, done.stderr)
        assets = self.assets("out")
        refused = [asset for asset in assets.values() if asset["status"] == "error"]
        self.assertGreater(len(assets) - len(refused), 250)
        for asset in refused:
            cause = asset["findings"][0]
            self.assertRegex(cause["rule"], r"^(import|mesh)\.", asset["source"])
            self.assertGreater(len(cause["message"]), len(Path(asset["source"]).name) + 10, asset["source"])
