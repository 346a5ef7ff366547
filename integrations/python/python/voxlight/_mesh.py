"""The forms in which a mesh may be given."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._look import Look, Part, colored_parts


class TriangleMesh(Protocol):
    """An object such as a `trimesh.Trimesh`."""

    @property
    def vertices(self) -> Any:
        """Positions, of shape (n, 3)."""

    @property
    def faces(self) -> Any:
        """Vertex indices, of shape (m, 3)."""


class MeshScene(Protocol):
    """An object such as a `trimesh.Scene`."""

    def to_mesh(self) -> TriangleMesh:
        """Return all of it as one mesh."""


Mesh: TypeAlias = str | os.PathLike[str] | tuple[ArrayLike, ArrayLike] | TriangleMesh | MeshScene


def source(mesh: Any, *, colored: bool) -> _native._Source:
    """Put a `Mesh` in the form that the native module takes."""
    if isinstance(mesh, str | bytes | os.PathLike):
        return os.fsdecode(mesh)
    if hasattr(mesh, "graph") and hasattr(mesh, "geometry"):
        return list(_placed_parts(mesh, colored))
    return _parts(mesh.to_mesh() if hasattr(mesh, "to_mesh") else mesh, colored)


def _placed_parts(scene: Any, colored: bool) -> Iterator[Part]:
    """Joining a scene's meshes would resample their textures, and copying them may need SciPy."""
    for node in scene.graph.nodes_geometry:
        transform, name = scene.graph[node]
        if hasattr(mesh := scene.geometry[name], "faces"):
            turn = [0, 2, 1] if np.linalg.det(transform) < 0 else [0, 1, 2]
            for vertices, faces, look in _parts(mesh, colored):
                placed = vertices @ transform[:3, :3].T + transform[:3, 3]
                yield placed, faces.take(turn, axis=1), look


def _parts(mesh: Any, colored: bool) -> list[Part]:
    if hasattr(mesh, "vertices") and hasattr(mesh, "faces"):
        vertices, faces = mesh.vertices, mesh.faces
    elif isinstance(mesh, tuple | list) and len(mesh) == 2:
        vertices, faces = mesh
    else:
        kinds = "a path, a pair of vertex and face arrays, or a trimesh object"
        raise TypeError(f"a mesh must be {kinds}, not {type(mesh).__name__}")
    vertices, faces = _rows("vertices", vertices, np.float64), _rows("faces", faces, np.int64)
    return colored_parts(mesh, vertices, faces) if colored else [(vertices, faces, Look())]


def _rows(name: str, values: ArrayLike, dtype: type[np.number[Any]]) -> NDArray[Any]:
    array = np.asarray(values)
    if array.ndim != 2 or array.shape[1] != 3:
        raise ValueError(f"{name} must have the shape (n, 3), not {array.shape}")
    if not np.can_cast(array.dtype, dtype, "same_kind"):
        raise TypeError(f"{name} must be like {dtype.__name__}, not {array.dtype}")
    return np.require(array, dtype, ["C", "A"])
