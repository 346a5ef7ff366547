"""Voxelizes a data set on a Ray cluster, with one device for each worker.

Every node needs the voxlight package, and must see both folders at the same paths.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import ray
from ray.util import ActorPool

import voxlight


class Worker:
    """A process that keeps one device for all its meshes."""

    def __init__(self) -> None:
        """Take the GPU that Ray set aside. Ray hides the others from CUDA, but not from Vulkan."""
        for gpu in ray.get_gpu_ids():
            voxlight.use_adapter(int(gpu))

    def voxelize(self, mesh: Path, output: Path, resolution: int) -> dict[str, Any]:
        """Write one grid, and return its placement or its error."""
        try:
            grid = voxlight.voxelize(mesh, resolution)
            output.parent.mkdir(parents=True, exist_ok=True)
            np.save(output, grid.occupancy)
        except (OSError, ValueError, MemoryError) as error:
            return {"input": str(mesh), "error": str(error)}
        placement = {"origin": grid.origin.tolist(), "voxel_size": grid.voxel_size}
        return {"input": str(mesh), "output": str(output), **placement}


def voxelize_all(
    meshes: Path, grids: Path, pattern: str, resolution: int
) -> Iterator[dict[str, Any]]:
    """Use a worker for each of the cluster's GPUs or, if it has none, for each of its cores."""
    resources = ray.cluster_resources()
    gpus = int(resources.get("GPU", 0))
    actor = ray.remote(Worker).options(num_gpus=min(gpus, 1), num_cpus=1)
    pool = ActorPool([actor.remote() for _ in range(gpus or int(resources["CPU"]))])

    def submit(worker: Any, mesh: Path) -> Any:
        output = grids / f"{mesh.relative_to(meshes)}.npy"
        return worker.voxelize.remote(mesh, output, resolution)

    yield from pool.map_unordered(submit, list(meshes.rglob(pattern)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("meshes", type=Path)
    parser.add_argument("grids", type=Path)
    parser.add_argument("--pattern", default="*.obj")
    parser.add_argument("--resolution", type=int, default=128)
    args = parser.parse_args()
    ray.init(address="auto", log_to_driver=False)
    failed = False
    folders = args.meshes.resolve(), args.grids.resolve()
    for line in voxelize_all(*folders, args.pattern, args.resolution):
        print(json.dumps(line))
        failed |= "error" in line
    sys.exit(failed)
