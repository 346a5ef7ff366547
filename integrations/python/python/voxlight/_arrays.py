"""Batches of queries in any shape."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def vectors(name: str, values: ArrayLike) -> NDArray[np.float64]:
    """Check the argument `name`, and make it contiguous."""
    array = np.require(np.asarray(values), np.float64, ["C", "A"])
    if array.shape[-1:] != (3,):
        raise ValueError(f"{name} must have the shape (..., 3), not {array.shape}")
    return array


def shaped(columns: tuple[NDArray[Any], ...], shape: tuple[int, ...]) -> list[NDArray[Any]]:
    """Give the rows of each answer the shape of the queries."""
    return [column.reshape(shape + column.shape[1:]) for column in columns]
