"""Runs clang-tidy on the project's C++ sources, skipping those that passed before and have not changed."""

import argparse
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "physcook" / "tidy"
TIDY = "clang-tidy-19"


def fingerprint(entry: dict[str, str], salt: bytes) -> str:
    """Covers the compile command and every file of ours that the source includes."""
    command = shlex.split(entry["command"])
    output = command.index("-o")
    del command[output : output + 2]
    rule = subprocess.run([*command, "-MM"], cwd=entry["directory"], capture_output=True, text=True).stdout
    digest = hashlib.sha256(salt + entry["command"].replace(str(ROOT), "").encode())
    for name in [entry["file"], *shlex.split(rule.replace("\\\n", " "))[1:]]:
        digest.update(Path(entry["directory"], name).read_bytes())
    return digest.hexdigest()


def check(entry: dict[str, str], build: Path, salt: bytes) -> bool:
    stamp = PASSED / fingerprint(entry, salt)
    if stamp.exists():
        return True
    # Compiler warnings are GCC's job: clang does not know all of its flags.
    command = [TIDY, "--quiet", "-p", str(build), "--extra-arg=-w", entry["file"]]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    stamp.touch()
    return True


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
        results = list(pool.map(lambda entry: check(entry, args.build, salt), entries.values()))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
