"""Runs clang-tidy on the build's translation units, skipping those that passed before and have not changed."""

import argparse
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "physcook" / "tidy"

# From this version on, checks skip the system's headers, which makes them three times as quick.
TIDY = "clang-tidy-22"


@dataclass(frozen=True)
class Unit:
    path: str
    flags: list[str]

    # The committed files that it is made of, headers included.
    files: list[Path]
    stamp: Path


def read_unit(entry: dict[str, str], salt: bytes) -> Unit:
    """The stamp's name covers the flags and every file of ours that the unit includes."""
    compiler, *words = shlex.split(entry["command"])
    flags = words[: words.index("-o")]
    rule = subprocess.check_output([compiler, *flags, "-MM", entry["file"]], text=True)
    included = map(Path, shlex.split(rule.replace("\\\n", " "))[1:])
    files = [file for file in included if not file.is_relative_to(ROOT / "build")]
    digest = hashlib.sha256(salt + " ".join(flags).replace(str(ROOT), "").encode())
    for file in files:
        digest.update(file.read_bytes())
    return Unit(entry["file"], flags, files, PASSED / digest.hexdigest())


def check(unit: Unit) -> bool:
    # Compiler warnings are GCC's job: clang does not know all of its flags.
    command = [TIDY, "--quiet", f"--config-file={ROOT}/.clang-tidy", unit.path, "--", *unit.flags, "-w"]
    if "-DCGAL_NDEBUG" in unit.flags:
        # Debian's CGAL has mistakes in templates that nothing uses, which clang refuses on sight.
        command.append("-fdelayed-template-parsing")
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode == 0:
        unit.stamp.touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def has_source_below(unit: Unit, paths: list[Path]) -> bool:
    return any(file.suffix == ".cpp" and file.is_relative_to(path.resolve()) for file in unit.files for path in paths)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("build", type=Path, help="holds compile_commands.json")
    parser.add_argument("paths", type=Path, nargs="*", default=[ROOT], help="files or folders to check")
    args = parser.parse_args()

    entries = json.loads((args.build / "compile_commands.json").read_text())
    PASSED.mkdir(parents=True, exist_ok=True)
    salt = subprocess.check_output([TIDY, "--version"]) + (ROOT / ".clang-tidy").read_bytes()
    with ThreadPoolExecutor(args.jobs) as pool:
        every = pool.map(lambda entry: read_unit(entry, salt), entries)
        units = {tuple(unit.files): unit for unit in every if has_source_below(unit, args.paths)}
        # The largest go first, so that no core is left with one at the end.
        due = sorted((unit for unit in units.values() if not unit.stamp.exists()), key=lambda unit: -len(unit.files))
        clean = all(list(pool.map(check, due)))
    print(f"clang-tidy: {len(units)} translation units, {'all clean' if clean else 'some with findings'}")
    return 0 if units and clean else 1


if __name__ == "__main__":
    sys.exit(main())
