"""Times a call from Python and the same call from Rust, in turn, and prints the least of each.

cargo build --release -p voxlight-python --features extension --example timed_calls
python overhead.py target/release/examples/timed_calls MESH...
"""

import subprocess
import sys
from time import perf_counter

import numpy as np

import voxlight

ROUNDS = 100

program, *meshes = sys.argv[1:]
print(f"On {voxlight.adapters()[0]}, in ms: Rust, Rust and the copy, Python")
for mesh in meshes:
    pipe = subprocess.PIPE
    with subprocess.Popen([program, mesh], stdin=pipe, stdout=pipe, text=True) as rust:
        assert rust.stdin and rust.stdout
        for resolution in 128, 256:
            times = []
            for _ in range(ROUNDS):
                print(resolution, file=rust.stdin, flush=True)
                made, copied = map(float, rust.stdout.readline().split())
                start = perf_counter()
                grid = voxlight.voxelize(mesh, resolution)
                times.append((made, copied, perf_counter() - start))
                del grid
            print(mesh, resolution, (1000 * np.min(times, axis=0)).round(2))
