"""Runs CoACD with its default settings, for the decompose benchmark: run_coacd.py FOLDER.

Reads positions.txt and triangles.txt there. Writes hulls.txt: the CPU seconds of all threads, and then for each hull
its number of vertices and their coordinates.
"""

import sys
import time
from pathlib import Path

import coacd
import numpy as np


def main() -> None:
    folder = Path(sys.argv[1])
    mesh = coacd.Mesh(np.loadtxt(folder / "positions.txt"), np.loadtxt(folder / "triangles.txt", dtype=np.int32))
    coacd.set_log_level("error")
    start = time.process_time()
    hulls = coacd.run_coacd(mesh)
    seconds = time.process_time() - start
    with (folder / "hulls.txt").open("w") as out:
        print(seconds, file=out)
        for vertices, _ in hulls:
            print(len(vertices), *vertices.ravel().tolist(), file=out)


if __name__ == "__main__":
    main()
