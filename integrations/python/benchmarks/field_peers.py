"""Times a level set beside OpenVDB, and exact queries beside Open3D and libigl, all in turn.

WGPU_ADAPTER_NAME=llvmpipe python field_peers.py VOXLIGHT_COMMAND MESH...
"""

import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path

# It has to come before Open3D, which brings an older TBB.
import openvdb

# isort: split
import igl
import numpy as np
import open3d
import trimesh
from numpy.typing import NDArray
from turns import compare

import voxlight

RESOLUTION, BAND, QUERIES = 1024, 3, 1_000_000


def level_sets(path: Path, mesh: trimesh.Trimesh, output: Path) -> str:
    """The whole command, from file to file, against OpenVDB's call from memory to memory."""
    command = [sys.argv[1], "sdf", str(path), f"--resolution={RESOLUTION}", f"--band={BAND}"]
    command += ["--json", f"--output={output}"]
    report = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))
    points, faces = mesh.vertices.astype(np.float32), mesh.faces.astype(np.uint32)
    transform = openvdb.createLinearTransform(report["voxel_size"])
    return compare(
        {
            "voxlight": lambda: subprocess.run(command, capture_output=True, check=True),
            "OpenVDB": lambda: openvdb.FloatGrid.createLevelSetFromPolygons(
                points, triangles=faces, transform=transform, halfWidth=BAND
            ),
        }
    )


def queries(mesh: trimesh.Trimesh, points: NDArray[np.float64]) -> str:
    """Each builds its tree, and gives signed distances."""
    vertices, faces = np.array(mesh.vertices), np.array(mesh.faces)

    def with_open3d() -> object:
        scene = open3d.t.geometry.RaycastingScene()
        scene.add_triangles(vertices.astype(np.float32), faces.astype(np.uint32))
        return scene.compute_signed_distance(points.astype(np.float32))

    return compare(
        {
            "voxlight": lambda: voxlight.PointSearch((vertices, faces)).closest(points),
            "Open3D": with_open3d,
            "libigl": lambda: igl.signed_distance(
                points, vertices, faces, igl.SIGNED_DISTANCE_TYPE_FAST_WINDING_NUMBER
            ),
        },
        rounds=3,
    )


print(f"{voxlight.adapters()[0]}, OpenVDB {openvdb.LIBRARY_VERSION}, Open3D {open3d.__version__}")
for path in map(Path, sys.argv[2:]):
    is_packed = path.suffix == ".gz"
    with gzip.open(path) if is_packed else path.open("rb") as file:
        mesh = trimesh.load_mesh(file, path.suffixes[-2 if is_packed else -1][1:], process=False)
    with tempfile.TemporaryDirectory() as folder:
        print(path.name, "level set", level_sets(path, mesh, Path(folder, "a.vdb")), flush=True)
    search = voxlight.PointSearch(mesh)
    for place in "near_surface", "in_volume":
        print(path.name, place, queries(mesh, search.sample(**{place: QUERIES})), flush=True)
