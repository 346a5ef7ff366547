import os
from typing import Any, TypeAlias, TypedDict, final

import numpy as np
from numpy.typing import NDArray

from ._look import Part

__all__ = [
    "REMESH_BAND",
    "VERSION",
    "PointSearch",
    "Volume",
    "adapters",
    "band",
    "brdf_table",
    "distance",
    "remesh",
    "render",
    "use_adapter",
    "voxelize",
]

_Source: TypeAlias = str | list[Part]
_Attributes: TypeAlias = tuple[NDArray[np.int32], NDArray[np.uint8], NDArray[np.float32]]
_Answers: TypeAlias = tuple[NDArray[np.bool_], NDArray[np.float64], NDArray[np.float32]]

class _Placement(TypedDict):
    dims: tuple[int, int, int]
    origin: NDArray[np.float64]
    voxel_size: float
    centre: NDArray[np.float64]
    scale: float
    triangles: int
    skipped_triangles: int
    flipped_triangles: int
    open_edges: int

REMESH_BAND: int
VERSION: str

@final
class PointSearch:
    @staticmethod
    def of_mesh(
        source: _Source, fit: dict[str, Any], unsigned: bool, thickness: float
    ) -> tuple[_Placement, PointSearch]: ...
    def closest(
        self, points: NDArray[np.float64]
    ) -> tuple[NDArray[np.float32], NDArray[np.float64], NDArray[np.int32]]: ...
    def sample(
        self, counts: tuple[int, int, int], spread: float, seed: int
    ) -> NDArray[np.float64]: ...

@final
class Volume:
    @staticmethod
    def of_mesh(source: _Source, fit: dict[str, Any]) -> tuple[_Placement, Volume]: ...
    def probe(self, points: NDArray[np.float64]) -> _Answers: ...
    def sweep(self, sweeps: NDArray[np.float64]) -> _Answers: ...

def adapters() -> list[str]: ...
def use_adapter(index: int) -> None: ...
def voxelize(
    source: _Source, fit: dict[str, Any], fill: str, thin: bool, attributes: bool
) -> tuple[_Placement, NDArray[np.uint8], _Attributes | None]: ...
def distance(
    source: _Source, fit: dict[str, Any], unsigned: bool, thickness: float, band: float | None
) -> tuple[_Placement, NDArray[np.float32]]: ...
def band(
    source: _Source,
    fit: dict[str, Any],
    unsigned: bool,
    thickness: float,
    band: float,
    output: str | os.PathLike[str] | None,
) -> tuple[_Placement, NDArray[np.int32], NDArray[np.float32], float]: ...
def remesh(
    source: _Source, fit: dict[str, Any], unsigned: bool, thickness: float
) -> tuple[_Placement, NDArray[np.float64], NDArray[np.int32]]: ...
def brdf_table(
    is_dfg: bool, variant: str, size: int
) -> tuple[NDArray[np.float32], str, list[str]]: ...
def render(source: _Source, shot: dict[str, Any]) -> NDArray[Any]: ...
