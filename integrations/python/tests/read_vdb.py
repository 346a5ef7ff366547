"""Saves what OpenVDB reads in a file: python read_vdb.py IN.vdb OUT.npz."""

import sys

import numpy as np

try:
    import openvdb
except ImportError:  # Its name before version 12.
    import pyopenvdb as openvdb

grid = openvdb.read(sys.argv[1], "distance")
low, high = (np.array(grid.metadata[f"file_bbox_{end}"]) for end in ("min", "max"))
values = np.empty(high - low + 1, np.float32)
grid.copyToArray(values, ijk=tuple(low.tolist()))
np.savez(
    sys.argv[2],
    values=values,
    active=np.array([voxel.min for voxel in grid.citerOnValues()]),
    background=grid.background,
    grid_class=grid.gridClass.lower() if isinstance(grid.gridClass, str) else grid.gridClass.name,
    places=[grid.transform.indexToWorld(index) for index in [(0, 0, 0), (1, 2, 3)]],
)
