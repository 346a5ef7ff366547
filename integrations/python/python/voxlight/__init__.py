"""Voxel grids, distance fields and lit pictures from meshes, on any GPU or none.

A mesh is a file's path, a pair of vertex and face arrays, or a trimesh object. Every call
releases the interpreter's lock, and may come from any thread.
"""

from ._brdf import Table, dfg_table, terms_table
from ._device import adapters, use_adapter
from ._field import Band, ClosedMesh, Distances, distance, narrow_band, remesh
from ._grid import Grid, Voxels, voxelize
from ._mesh import Mesh
from ._native import VERSION
from ._render import render
from ._search import Closest, PointSearch
from ._volume import Hits, Probes, Volume

__version__ = VERSION
__all__ = [
    "Band",
    "ClosedMesh",
    "Closest",
    "Distances",
    "Grid",
    "Hits",
    "Mesh",
    "PointSearch",
    "Probes",
    "Table",
    "Volume",
    "Voxels",
    "adapters",
    "dfg_table",
    "distance",
    "narrow_band",
    "remesh",
    "render",
    "terms_table",
    "use_adapter",
    "voxelize",
]
