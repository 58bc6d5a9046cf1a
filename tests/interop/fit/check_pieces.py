"""Fractures real props, flat and rough, and has the pieces judged by a script that shares no code with ours.

Usage: check_pieces.py PHYSCOOK SHARED_FOLDER [all] [KEY=VALUE]... Without `all` it takes four props.
"""

import importlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

SOME = ("vase.fbx", "ladder.stl", "chair.glb", "table.fbx")
MODELS = (".gltf", ".glb", ".fbx", ".obj", ".dae", ".stl")

# The script cannot read the one, or tell what is inside the other's leaves.
NOT_JUDGED = ("wine_glass.gltf", "tree.gltf")
SKIPPED = 77


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{command} ended with status {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def is_shut_in(point: Any, mesh: Any) -> bool:
    """Whether every one of 32 rays from the point meets the mesh."""
    first, second, offset = mesh[:, 1] - mesh[:, 0], mesh[:, 2] - mesh[:, 0], point - mesh[:, 0]
    rays = np.random.default_rng(1).normal(size=(32, 3))
    normal = np.cross(first, second)
    with np.errstate(divide="ignore", invalid="ignore"):
        scale = -1 / (rays @ normal.T)
        u, v = scale * (rays @ np.cross(second, offset).T), scale * (rays @ np.cross(offset, first).T)
        met = (u >= 0) & (v >= 0) & (u + v <= 1) & (scale * (offset * normal).sum(axis=1) > 0)
    return bool(met.any(axis=1).all())


def judge_two_sided(physcook: Path, shared: Path, options: list[str]) -> bool:
    """The ram's beams are drawn from both sides. Those cancel in the script's winding number, which then calls the
    inside of a beam empty. So a point spills only if it can also see out."""
    sys.path.append(str(shared / "tools"))
    meshcheck = importlib.import_module("meshcheck")
    path = shared / "corpus/vehicles/siege_ram.fbx"
    with tempfile.TemporaryDirectory() as temporary:
        out = Path(temporary)
        run(physcook, "cook", path, "-o", out, "-j", "1", "--no-cache", "--set=kind=destructible", *options)
        cooked = out / json.loads((out / "report.json").read_text())["assets"][0]["cooked"]
        run(physcook, "export", cooked, "--to", "obj", "--part", "fracture-render", "-o", out / "pieces.obj")
        pieces = meshcheck.read_parts(out / "pieces.obj")
    source = np.vstack(meshcheck.read_parts(path))
    low, high = source.min(axis=(0, 1)), source.max(axis=(0, 1))
    points = np.random.default_rng(2).uniform(low, high, (4000, 3))
    outside = ~meshcheck.contains(points, source)

    def spill(shift: float) -> float:
        held = np.any([meshcheck.contains(points, piece + shift * (high - low)) for piece in pieces], axis=0)
        return float(sum(not is_shut_in(point, source) for point in points[held & outside]) / held.sum())

    in_place, moved = spill(0), spill(0.03)
    print(f"{path.name}: spill_share={in_place:.4f}, and {moved:.4f} with the pieces out of place")
    return in_place < 0.05 < moved


def faults(seen: dict[str, Any], clean: bool, hollowed: bool) -> list[str]:
    """What was modelled solid and is given walls must lose much of its volume, and anything else none."""
    kept = 1 - seen["gap_share"]
    holds = {
        "open pieces": seen["open_pieces"] == 0,
        "inverted pieces": seen["inverted_pieces"] == 0,
        "count": 12 <= seen["pieces"] <= 24,
        "largest piece": seen["largest_share"] * seen["pieces"] <= 3 * (kept if hollowed else 1),
        "gaps": 0.1 < kept < 0.6 if hollowed else seen["gap_share"] < 0.02,
        "overlaps": seen["overlap_share"] < 0.005,
        "spill": seen["spill_share"] < (0.005 if clean else 0.05),
        "volume": not clean or abs(seen["volume_ratio"] - (kept if hollowed else 1)) < (0.02 if hollowed else 1e-4),
    }
    return [what for what, is_held in holds.items() if not is_held]


def judge(physcook: Path, shared: Path, out: Path, asset: dict[str, Any]) -> bool:
    name = asset["source"]
    if name in NOT_JUDGED:
        print(f"{name}: {asset['metrics']['pieces']} pieces")
        return bool(asset["metrics"]["pieces"] >= 12)
    exported = out / "pieces.obj"
    run(physcook, "export", out / asset["cooked"], "--to", "obj", "--part", "fracture-render", "-o", exported)
    seen = json.loads(
        run(sys.executable, shared / "tools/meshcheck.py", "pieces", shared / "corpus/props" / name, exported)
    )
    repaired = any(finding["rule"].startswith("mesh.") for finding in asset["findings"])
    hollowed = any("given walls" in finding["message"] for finding in asset["findings"])
    wrong = faults(seen, clean=seen["source_closed"] and not repaired, hollowed=hollowed)
    print(f"{'FAIL ' + ', '.join(wrong) if wrong else 'ok'} {name}: {' '.join(f'{k}={v}' for k, v in seen.items())}")
    return not wrong


def main() -> int:
    physcook, shared, options = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]
    folder = shared / "corpus/props"
    if not folder.is_dir():
        print(f"skipped: there is no {folder}")
        return SKIPPED
    props = [path for path in folder.iterdir() if path.suffix in MODELS and ("all" in options or path.name in SOME)]
    passed = judge_two_sided(physcook, shared, [f"--set={word}" for word in options if "=" in word])
    for roughness in (0, 0.05):
        print(f"roughness {roughness}")
        settings = ["kind=destructible", f"fracture.roughness={roughness}", *(word for word in options if "=" in word)]
        with tempfile.TemporaryDirectory() as temporary:
            out = Path(temporary)
            run(physcook, "cook", *props, "-o", out, "-j", "1", "--no-cache", *(f"--set={word}" for word in settings))
            assets = json.loads((out / "report.json").read_text())["assets"]
            verdicts = [judge(physcook, shared, out, asset) for asset in assets]
            passed = passed and len(verdicts) == len(props) and all(verdicts)
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
