"""BRDF look-up tables."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native


class Table(NamedTuple):
    """A square look-up table.

    Attributes:
        values: Indexed [v, u, channel].
        axes: What u and v stand for.
        channels: What each channel holds.
    """

    values: NDArray[np.float32]
    axes: str
    channels: list[str]


def dfg_table(
    size: int = 256, *, layout: Literal["full", "bevy", "filament", "three", "unity"] = "full"
) -> Table:
    """Bake the split-sum table for environment light.

    Args:
        size: Texels along each side.
        layout: Whose axes and channels to use. "full" is indexed [roughness, n.v] and starts
            with the channels A and B.
    """
    return _bake(layout, size, is_dfg=True)


def terms_table(size: int = 256, *, model: Literal["exact", "unity"] = "exact") -> Table:
    """Bake a direct light's four terms, one to a channel.

    Args:
        size: Texels along each side.
        model: GGX and height-correlated Smith, or the approximations of Unity's Standard shader.
    """
    return _bake(model, size, is_dfg=False)


def _bake(variant: str, size: int, *, is_dfg: bool) -> Table:
    texels, axes, channels = _native.brdf_table(is_dfg, variant, size)
    values = texels.reshape(size, size, -1)[..., : len(channels)]
    return Table(np.ascontiguousarray(values), axes, channels)
