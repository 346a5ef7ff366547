"""Point queries, ray casts and sphere sweeps."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import shaped, vectors
from ._grid import Grid, fit
from ._mesh import Mesh, source


class Probes(NamedTuple):
    """What is at each point.

    Attributes:
        occupied: Whether the voxel that holds the point has its centre inside.
        distances: To the surface, negative inside. Past the grid's diagonal, a lower bound.
        gradients: The unit direction in which distance grows.
    """

    occupied: NDArray[np.bool_]
    distances: NDArray[np.float64]
    gradients: NDArray[np.float32]


class Hits(NamedTuple):
    """Where each ray or sphere first touches the surface.

    Attributes:
        hit: Whether it does.
        distances: How far its centre got: 0 if it touched from the start, infinite if never.
        normals: The surface's unit normal, or zero.
    """

    hit: NDArray[np.bool_]
    distances: NDArray[np.float64]
    normals: NDArray[np.float32]


class Volume:
    """A mesh's distance field, kept on the device to answer queries. It cannot be pickled.

    Attributes:
        grid: Where the field sits.
    """

    def __init__(
        self,
        mesh: Mesh,
        resolution: int | None = None,
        *,
        voxel_size: float | None = None,
        bounds: ArrayLike | None = None,
        cubic: bool = False,
        padding: int = 2,
        unit_cube: bool = False,
        time: float | None = 0.0,
    ) -> None:
        """Make the field. The arguments and exceptions are those of `voxelize`."""
        grid = fit(resolution, voxel_size, bounds, cubic, padding, unit_cube, time)
        placement, self._native = _native.Volume.of_mesh(source(mesh, colored=False), grid)
        self.grid = Grid(**placement)

    def probe(self, points: ArrayLike) -> Probes:
        """Return occupancy, distance and gradient at points of shape (..., 3)."""
        points = vectors("points", points)
        return Probes(*shaped(self._native.probe(points.reshape(-1, 3)), points.shape[:-1]))

    def cast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        length: ArrayLike = math.inf,
        radius: ArrayLike = 0.0,
    ) -> Hits:
        """Return the first hit of each ray or moving sphere. The arguments are broadcast.

        Args:
            origins: Where each starts, of shape (..., 3).
            directions: Which way each goes, of shape (..., 3). Their lengths do not matter.
            length: How far each goes.
            radius: 0 for a ray, and at most the grid's diagonal.
        """
        origins, directions = vectors("origins", origins), vectors("directions", directions)
        shapes = origins.shape[:-1], directions.shape[:-1], np.shape(length), np.shape(radius)
        sweeps = np.empty((*np.broadcast_shapes(*shapes), 8))
        sweeps[..., 0:3], sweeps[..., 3:6] = origins, directions
        sweeps[..., 6], sweeps[..., 7] = length, radius
        return Hits(*shaped(self._native.sweep(sweeps.reshape(-1, 8)), sweeps.shape[:-1]))
