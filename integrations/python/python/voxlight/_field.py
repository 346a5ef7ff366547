"""Distances on a grid, and watertight meshes."""

import math
import os
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._grid import Grid, fit
from ._mesh import Mesh, source


@dataclass(frozen=True, eq=False)
class Distances(Grid):
    """What `distance` returns.

    Attributes:
        distances: From each voxel's centre, indexed [x, y, z]. In mesh units, negative inside.
    """

    distances: NDArray[np.float32] = field(repr=False)


@dataclass(frozen=True, eq=False)
class Band(Grid):
    """What `narrow_band` returns. Its arrays have a row for each voxel, in NumPy's order.

    Attributes:
        indices: The voxel's (i, j, k).
        distances: From its centre. In mesh units, negative inside.
        band: In mesh units: every voxel that is nearer than this has a row.
    """

    indices: NDArray[np.int32] = field(repr=False)
    distances: NDArray[np.float32] = field(repr=False)
    band: float


@dataclass(frozen=True, eq=False)
class ClosedMesh(Grid):
    """What `remesh` returns. It can be passed on as a mesh.

    Attributes:
        vertices: Positions, of shape (n, 3).
        faces: Vertex indices, of shape (m, 3), counter-clockwise from outside.
    """

    vertices: NDArray[np.float64] = field(repr=False)
    faces: NDArray[np.int32] = field(repr=False)


def distance(  # noqa: D417
    mesh: Mesh,
    resolution: int | None = None,
    *,
    band: float | None = None,
    unsigned: bool = False,
    thickness: float = 0.0,
    voxel_size: float | None = None,
    bounds: ArrayLike | None = None,
    cubic: bool = False,
    padding: int = 0,
    unit_cube: bool = False,
    time: float | None = 0.0,
) -> Distances:
    """Measure the distance from every voxel to the boundary of a mesh's solid.

    The other arguments, and the exceptions, are those of `voxelize`.

    Args:
        band: Cut distances off at this many voxels. All that are nearer are then exact.
        unsigned: Measure to every triangle, with nothing inside.
        thickness: Make each face a wall this thick, in the mesh's units. Open parts then enclose
            nothing.
    """
    grid = fit(resolution, voxel_size, bounds, cubic, padding, unit_cube, time)
    placement, distances = _native.distance(
        source(mesh, colored=False), grid, unsigned, thickness, band
    )
    return Distances(**placement, distances=distances)


def narrow_band(  # noqa: D417
    mesh: Mesh,
    resolution: int | None = None,
    *,
    band: float = 3.0,
    output: str | os.PathLike[str] | None = None,
    unsigned: bool = False,
    thickness: float = 0.0,
    voxel_size: float | None = None,
    bounds: ArrayLike | None = None,
    cubic: bool = False,
    padding: int | None = None,
    unit_cube: bool = False,
    time: float | None = 0.0,
) -> Band:
    """Measure exact distances only near the surface, as `distance` would with a `band`.

    Args:
        band: Keep this many voxels on each side of the surface.
        output: Also write this `.vdb` or `.npz` file.
        padding: By default the whole band fits, unless there are `bounds`.
    """
    if not 0 < band < math.inf:
        raise ValueError("band must be finite and above 0")
    padding = _padding(padding, bounds, math.ceil(band))
    grid = fit(resolution, voxel_size, bounds, cubic, padding, unit_cube, time)
    placement, indices, distances, width = _native.band(
        source(mesh, colored=False), grid, unsigned, thickness, band, output
    )
    return Band(**placement, indices=indices, distances=distances, band=width)


def remesh(
    mesh: Mesh,
    resolution: int | None = None,
    *,
    unsigned: bool = False,
    thickness: float = 0.0,
    voxel_size: float | None = None,
    bounds: ArrayLike | None = None,
    cubic: bool = False,
    padding: int | None = None,
    unit_cube: bool = False,
    time: float | None = 0.0,
) -> ClosedMesh:
    """Make a closed, manifold mesh from any other. The arguments are those of `narrow_band`."""
    padding = _padding(padding, bounds, _native.REMESH_BAND)
    grid = fit(resolution, voxel_size, bounds, cubic, padding, unit_cube, time)
    placement, vertices, faces = _native.remesh(
        source(mesh, colored=False), grid, unsigned, thickness
    )
    return ClosedMesh(**placement, vertices=vertices, faces=faces)


def _padding(given: int | None, bounds: ArrayLike | None, needed: int) -> int:
    if given is not None:
        return given
    return needed if bounds is None else 0
