"""Exact distance at any points, and the points of a training set."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import shaped, vectors
from ._grid import Grid, fit
from ._mesh import Mesh, source


class Closest(NamedTuple):
    """What is nearest to each point.

    Attributes:
        distances: To the boundary of the solid, negative inside.
        nearest: The nearest point of the faces that are measured to.
        faces: The index of the triangle that it is on.
    """

    distances: NDArray[np.float32]
    nearest: NDArray[np.float64]
    faces: NDArray[np.int32]


class PointSearch:
    """A mesh's triangles, kept on the device to answer exact queries. It cannot be pickled.

    Attributes:
        grid: The one that `distance` would use. It plays no part in the answers.
    """

    def __init__(
        self,
        mesh: Mesh,
        resolution: int | None = None,
        *,
        unsigned: bool = False,
        thickness: float = 0.0,
        voxel_size: float | None = None,
        bounds: ArrayLike | None = None,
        cubic: bool = False,
        padding: int = 0,
        unit_cube: bool = False,
        time: float | None = 0.0,
    ) -> None:
        """Sort the triangles. The arguments and exceptions are those of `distance`."""
        grid = fit(resolution, voxel_size, bounds, cubic, padding, unit_cube, time)
        placement, self._native = _native.PointSearch.of_mesh(
            source(mesh, colored=False), grid, unsigned, thickness
        )
        self.grid = Grid(**placement)

    def closest(self, points: ArrayLike) -> Closest:
        """Return distance, nearest point and face at points of shape (..., 3)."""
        points = vectors("points", points)
        return Closest(*shaped(self._native.closest(points.reshape(-1, 3)), points.shape[:-1]))

    def sample(
        self,
        on_surface: int = 0,
        near_surface: int = 0,
        in_volume: int = 0,
        *,
        spread: float = 0.01,
        seed: int = 0,
    ) -> NDArray[np.float64]:
        """Draw points, and return them in the order of the arguments.

        Args:
            on_surface: How many on the faces that are measured to, evenly by area.
            near_surface: How many more of those, each moved by a normal deviate on every axis.
            in_volume: How many within the grid's box.
            spread: The standard deviation of that move, as a share of the mesh's longest side.
            seed: The same seed and mesh give the same points.
        """
        return self._native.sample((on_surface, near_surface, in_volume), spread, seed)
