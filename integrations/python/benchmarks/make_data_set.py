"""Writes bumpy tori of 10,000 triangles, each different, as FOLDER/N/model.obj.

python make_data_set.py FOLDER COUNT
"""

import sys
from multiprocessing import Pool
from pathlib import Path

import numpy as np

AROUND, ACROSS = 100, 50


def write(index: int) -> None:
    random = np.random.default_rng(index)
    i, j = np.mgrid[:AROUND, :ACROSS].reshape(2, -1)
    u, v = 2 * np.pi * i / AROUND, 2 * np.pi * j / ACROSS
    tube = random.uniform(0.3, 0.6) * (1 + 0.2 * np.sin(random.integers(2, 9) * u + 3 * v))
    ring = 1 + tube * np.cos(v)
    turn, _ = np.linalg.qr(random.normal(size=(3, 3)))
    vertices = np.stack([ring * np.cos(u), ring * np.sin(u), tube * np.sin(v)], 1) @ turn
    steps = (0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)
    corners = [(i + di) % AROUND * ACROSS + (j + dj) % ACROSS for di, dj in steps]
    path = Path(sys.argv[1], str(index), "model.obj")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as file:
        np.savetxt(file, vertices, "v %.6f %.6f %.6f")
        np.savetxt(file, np.stack(corners, 1).reshape(-1, 3) + 1, "f %d %d %d")


if __name__ == "__main__":
    with Pool() as pool:
        pool.map(write, range(int(sys.argv[2])))
