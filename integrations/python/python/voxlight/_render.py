"""A still picture of a scene."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._mesh import Mesh, source


def render(
    scene: Mesh,
    size: tuple[int, int] = (1280, 720),
    *,
    camera: int = 0,
    sky: tuple[float, float, float] | None = None,
    gi: bool = True,
    quality: Literal["low", "fast", "balanced", "high"] = "balanced",
    frames: int | None = None,
    time: float = 0.0,
    exposure: float = 0.0,
    linear: bool = False,
) -> NDArray[Any]:
    """Render a scene, and return its RGB pixels indexed [row, column, channel] from the top left.

    Args:
        scene: A file's path, a pair of vertex and face arrays, or a trimesh object. Only a file
            brings its lights and cameras.
        size: Pixels across and down.
        camera: Which of the file's cameras. A scene with none is framed from the front.
        sky: The sky's radiance. By default it is black, or daylight if the scene has no light.
        gi: Whether to add indirect light.
        quality: The trade between time and accuracy of indirect light.
        frames: How many to draw. By default, enough to settle.
        time: Pose a file's animation at this many seconds.
        exposure: Brighten the automatically exposed picture by this many stops.
        linear: Return unexposed float32 radiance, in place of tone-mapped uint8 sRGB.
    """
    shot = {
        "size": size,
        "camera": camera,
        "sky": sky,
        "gi": gi,
        "quality": quality,
        "frames": frames,
        "time": time,
        "exposure": exposure,
        "linear": linear,
    }
    pixels = _native.render(source(scene, colored=True), shot)
    return np.ascontiguousarray(pixels.reshape(size[1], size[0], -1)[..., :3])
