"""Runs clang-tidy on the project's C++ sources, skipping those that passed before and have not changed.

Nearly all of clang-tidy's time goes into the standard library's and other libraries' headers. So sources with the same
flags are checked together as one translation unit, and apart only where their private names clash.
"""

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "physcook" / "tidy"
TIDY = "clang-tidy-19"
GROUP_SIZE = 16


@dataclass(frozen=True, order=True)
class Source:
    flags: tuple[str, ...]
    path: Path
    stamp: Path


def read_source(entry: dict[str, str], salt: bytes) -> Source:
    """The stamp's name covers the flags and every file of ours that the source includes."""
    compiler, *words = shlex.split(entry["command"])
    flags = tuple(words[: words.index("-o")])
    rule = subprocess.run([compiler, *flags, "-MM", entry["file"]], capture_output=True, text=True).stdout
    digest = hashlib.sha256(salt + " ".join(flags).replace(str(ROOT), "").encode())
    for name in [entry["file"], *shlex.split(rule.replace("\\\n", " "))[1:]]:
        digest.update(Path(name).read_bytes())
    return Source(flags, Path(entry["file"]), PASSED / digest.hexdigest())


def run_tidy(group: list[Source]) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        unit = Path(folder, "group.cpp")
        unit.write_text("".join(f'#include "{source.path}"  // NOLINT\n' for source in group))
        # Compiler warnings are GCC's job: clang does not know all of its flags.
        command = [TIDY, "--quiet", f"--config-file={ROOT}/.clang-tidy", str(unit), "--", *group[0].flags, "-w"]
        return subprocess.run(command, capture_output=True, text=True)


def check(group: list[Source]) -> bool:
    result = run_tidy(group)
    if result.returncode == 0:
        for source in group:
            source.stamp.touch()
        return True
    if len(group) == 1 or "[clang-diagnostic-error]" not in result.stdout:
        print(result.stdout or result.stderr, flush=True)
        return False
    blamed = set(re.findall(r"^(\S.*?):\d+:\d+: error: .*\[clang-diagnostic-error\]", result.stdout, re.MULTILINE))
    clashing = [source for source in group[1:] if str(source.path) in blamed] or group[len(group) // 2 :]
    return all([check([source for source in group if source not in clashing]), check(clashing)])


def make_groups(sources: list[Source]) -> list[list[Source]]:
    groups = []
    for _, same in groupby(sorted(sources), key=lambda source: (source.flags, source.path.parent)):
        alike = list(same)
        groups += [alike[first : first + GROUP_SIZE] for first in range(0, len(alike), GROUP_SIZE)]
    return sorted(groups, key=len, reverse=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("build", type=Path, help="holds compile_commands.json")
    parser.add_argument("paths", type=Path, nargs="*", default=[ROOT], help="files or folders to check")
    args = parser.parse_args()

    entries = {
        entry["file"]: entry
        for entry in json.loads((args.build / "compile_commands.json").read_text())
        if any(Path(entry["file"]).is_relative_to(path.resolve()) for path in args.paths)
        and not Path(entry["file"]).is_relative_to(ROOT / "build")
    }
    PASSED.mkdir(parents=True, exist_ok=True)
    salt = subprocess.check_output([TIDY, "--version"]) + (ROOT / ".clang-tidy").read_bytes()
    with ThreadPoolExecutor(args.jobs) as pool:
        sources = list(pool.map(lambda entry: read_source(entry, salt), entries.values()))
        clean = all(list(pool.map(check, make_groups([source for source in sources if not source.stamp.exists()]))))
    print(f"clang-tidy: {len(sources)} files, {'all clean' if clean else 'some with findings'}")
    return 0 if sources and clean else 1


if __name__ == "__main__":
    sys.exit(main())
