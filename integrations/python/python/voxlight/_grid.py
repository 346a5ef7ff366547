"""Where a grid sits, and voxels."""

import operator
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._mesh import Mesh, source

_DEFAULT_RESOLUTION = 128


@dataclass(frozen=True, eq=False)
class Grid:
    """Where a grid sits, and what was found in its mesh.

    Voxel (i, j, k) has its centre at `origin + voxel_size * ((i, j, k) + 0.5)`.

    Attributes:
        dims: Voxels along x, y and z.
        origin: The grid's least corner, in the mesh's space.
        voxel_size: The side of a voxel.
        centre: With `unit_cube`, a point p of the grid was at `centre + scale * p`. Otherwise 0.
        scale: Otherwise 1.
        triangles: How many the mesh has, counting each instance.
        skipped_triangles: Those left out: not finite, without area, or repeated in a solid.
        flipped_triangles: Those turned to agree with their neighbours. 0 for a surface.
        open_edges: Edges on the rim of a hole. 0 for a surface, and for a closed mesh.
    """

    dims: tuple[int, int, int]
    origin: NDArray[np.float64]
    voxel_size: float
    centre: NDArray[np.float64]
    scale: float
    triangles: int
    skipped_triangles: int
    flipped_triangles: int
    open_edges: int


@dataclass(frozen=True, eq=False)
class Voxels(Grid):
    """What `voxelize` returns. The last three attributes have a row for each set voxel.

    The rows are in NumPy's order, which is that of `np.argwhere(occupancy)`.

    Attributes:
        occupancy: Whether each voxel is set, indexed [x, y, z].
        indices: The voxel's (i, j, k). None unless `attributes` was asked for, as are the next.
        colors: sRGB colour and alpha.
        normals: The unit outward normal, or zero where the voxel holds no surface.
    """

    occupancy: NDArray[np.bool_] = field(repr=False)
    indices: NDArray[np.int32] | None = field(default=None, repr=False)
    colors: NDArray[np.uint8] | None = field(default=None, repr=False)
    normals: NDArray[np.float32] | None = field(default=None, repr=False)


def voxelize(
    mesh: Mesh,
    resolution: int | None = None,
    *,
    fill: Literal["surface", "solid", "centres"] = "surface",
    thin: bool = False,
    attributes: bool = False,
    voxel_size: float | None = None,
    bounds: ArrayLike | None = None,
    cubic: bool = False,
    padding: int = 0,
    unit_cube: bool = False,
    time: float | None = 0.0,
) -> Voxels:
    """Turn a mesh into voxels.

    Args:
        mesh: A file's path, a pair of vertex and face arrays, or a trimesh object.
        resolution: Voxels along the longest side. 128 if there is no `voxel_size` either.
        fill: Set the voxels that the "surface" passes through; those and the inside, for a
            "solid"; or only those whose "centres" are inside.
        thin: Make a thinner surface, which has gaps only between diagonal neighbours.
        attributes: Also work out each set voxel's colour and normal.
        voxel_size: The side of a voxel in the mesh's units, in place of `resolution`.
        bounds: The least and the greatest corner of the box to cover, if not the mesh's.
        cubic: Centre the box in a cubic grid.
        padding: Then add this many voxels on every side.
        unit_cube: Scale the mesh into the cube from -0.5 to 0.5, with the padding inside the
            resolution.
        time: Pose a file's animation at this many seconds, or at rest if it is None.

    Raises:
        OSError: The file cannot be opened.
        ValueError: The mesh or an argument is not valid.
        MemoryError: The grid does not fit.
        RuntimeError: There is no device, it failed, or the process was forked after using it.
    """
    grid = fit(resolution, voxel_size, bounds, cubic, padding, unit_cube, time)
    placement, occupancy, lists = _native.voxelize(
        source(mesh, colored=attributes), grid, fill, thin, attributes
    )
    indices, colors, normals = lists or (None, None, None)
    return Voxels(
        **placement,
        occupancy=occupancy.view(np.bool_),
        indices=indices,
        colors=colors,
        normals=normals,
    )


def fit(
    resolution: int | None,
    voxel_size: float | None,
    bounds: ArrayLike | None,
    cubic: bool,
    padding: int,
    unit_cube: bool,
    time: float | None,
) -> dict[str, Any]:
    """Put the options that place a grid in the form that the native module takes."""
    if resolution is not None and voxel_size is not None:
        raise ValueError("give a resolution or a voxel_size, not both")
    if bounds is not None and np.shape(bounds) not in {(2, 3), (6,)}:
        raise ValueError(f"bounds must have the shape (2, 3), not {np.shape(bounds)}")
    return {
        "resolution": _DEFAULT_RESOLUTION if resolution is None else operator.index(resolution),
        "voxel_size": voxel_size,
        "bounds": None if bounds is None else np.ravel(bounds).tolist(),
        "cubic": bool(cubic),
        "padding": operator.index(padding),
        "unit_cube": bool(unit_cube),
        "time": time,
    }
