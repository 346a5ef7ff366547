"""The forms in which a mesh may be given."""

from __future__ import annotations

import os
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native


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
    if hasattr(mesh, "to_mesh"):
        mesh = mesh.to_mesh()
    if hasattr(mesh, "vertices") and hasattr(mesh, "faces"):
        vertices, faces = mesh.vertices, mesh.faces
    elif isinstance(mesh, tuple | list) and len(mesh) == 2:
        vertices, faces = mesh
    else:
        kinds = "a path, a pair of vertex and face arrays, or a trimesh object"
        raise TypeError(f"a mesh must be {kinds}, not {type(mesh).__name__}")
    vertices, faces = _rows("vertices", vertices, np.float64), _rows("faces", faces, np.int64)
    return vertices, faces, _colors(mesh, len(vertices)) if colored else None


def _rows(name: str, values: ArrayLike, dtype: type[np.number[Any]]) -> NDArray[Any]:
    array = np.asarray(values)
    if array.ndim != 2 or array.shape[1] != 3:
        raise ValueError(f"{name} must have the shape (n, 3), not {array.shape}")
    if not np.can_cast(array.dtype, dtype, "same_kind"):
        raise TypeError(f"{name} must be like {dtype.__name__}, not {array.dtype}")
    return np.require(array, dtype, ["C", "A"])


def _colors(mesh: object, vertices: int) -> NDArray[np.uint8] | None:
    visual = getattr(mesh, "visual", None)
    if visual is None or visual.kind is None:
        return None
    colors = (visual.to_color() if visual.kind == "texture" else visual).vertex_colors
    return np.ascontiguousarray(np.broadcast_to(colors, (vertices, 4)), np.uint8)
