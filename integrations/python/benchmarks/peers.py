"""Times voxlight, Open3D and trimesh in turn, from a mesh in memory to its surface's voxels.

WGPU_ADAPTER_NAME=llvmpipe python peers.py MESH...
"""

import sys
from collections.abc import Callable

import open3d
import trimesh
from turns import compare

import voxlight


def surfaces(mesh: trimesh.Trimesh, resolution: int) -> str:
    side = float(mesh.extents.max()) / resolution
    geometry, utility = open3d.geometry, open3d.utility
    copy = geometry.TriangleMesh(
        utility.Vector3dVector(mesh.vertices), utility.Vector3iVector(mesh.faces)
    )
    calls: dict[str, Callable[[], object]] = {
        "voxlight": lambda: voxlight.voxelize(mesh, resolution),
        "Open3D": lambda: geometry.VoxelGrid.create_from_triangle_mesh(copy, side),
        "trimesh": lambda: mesh.voxelized(side).matrix,
    }
    return compare(calls)


print(f"{voxlight.adapters()[0]}, Open3D {open3d.__version__}, trimesh {trimesh.__version__}")
for path in sys.argv[1:]:
    mesh = trimesh.load_mesh(path, process=False)
    for resolution in 128, 256:
        print(path, resolution, surfaces(mesh, resolution), flush=True)
