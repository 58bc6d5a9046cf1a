"""What the tests of the packages and the manuals share."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PHYSCOOK_BUILD_DIR", SOURCE / "build/release"))


def run(*command: str | Path, cwd: Path | None = None, env: dict[str, str] | None = None) -> str:
    """The output of a command that must succeed."""
    done = subprocess.run(command, cwd=cwd, env=os.environ | (env or {}), capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise AssertionError(f"{command} gave status {done.returncode}:\n{done.stdout[-4000:]}{done.stderr[-4000:]}")
    return done.stdout


def code_blocks(page: str, language: str) -> list[str]:
    return re.findall(f"```{language}\n(.*?)```", (SOURCE / "docs" / page).read_text(), re.DOTALL)


class WithArt(unittest.TestCase):
    """Has a folder outside the checkout, with the demo's art in it."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        run(BUILD / "bin/make_testdata", self.folder / "art")

    def check_example(self, program: Path, tool: Path = BUILD / "bin/physcook") -> None:
        """Runs the example of docs/runtime.md on the crate, whose lid is 0.59 m high and its battens 0.6 m."""
        run(tool, "cook", "art/props/crate.glb", "-o", "cooked", "--no-cache", cwd=self.folder)
        printed = run(program, self.folder / "cooked/assets/crate.glb.phys")
        self.assertRegex(printed, r"^crate\.glb rests with its top at 0\.(58|59|60) m$")
