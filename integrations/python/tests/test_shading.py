import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from PIL import Image
from trimesh import Trimesh

import voxlight


def test_a_smooth_surface_seen_head_on_reflects_f0() -> None:
    table = voxlight.dfg_table(32, layout="bevy")
    assert (table.values.shape, table.values.dtype.name) == ((32, 32, 2), "float32")
    np.testing.assert_allclose(table.values[0, -1], [1, 0], atol=0.01)
    assert table.values[-1, -1].sum() < 0.5


def test_the_terms_table_holds_schlicks_weight() -> None:
    table = voxlight.terms_table(17)
    (channel,) = (index for index, text in enumerate(table.channels) if "Schlick" in text)
    np.testing.assert_allclose(table.values[3, :, channel], np.linspace(1, 0, 17) ** 5, atol=1e-5)
    with pytest.raises(ValueError, match="2 to 2048"):
        voxlight.terms_table(1)


def test_the_sky_lights_a_mesh_only_indirectly(ball: Trimesh) -> None:
    sky = (0.25, 0.5, 2.0)
    lit, dark = (
        voxlight.render(ball, (32, 24), sky=sky, gi=gi, quality="fast", frames=6, linear=True)
        for gi in (True, False)
    )
    assert (lit.shape, lit.dtype.name) == ((24, 32, 3), "float32")
    np.testing.assert_allclose([lit[0, 0], dark[0, 0]], [sky, sky], rtol=0.01)
    np.testing.assert_allclose(lit[12, 16], sky, rtol=0.25)
    assert not dark[12, 16].any()


@pytest.mark.skipif("VOXLIGHT_COMMAND" not in os.environ, reason="VOXLIGHT_COMMAND is not set")
def test_a_picture_is_the_commands(box_file: Path) -> None:
    path = box_file.with_suffix(".png")
    options = ["--size=32x24", "--frames=6", "--exposure=1"]
    subprocess.run(
        [os.environ["VOXLIGHT_COMMAND"], "render", box_file, "-o", path, *options], check=True
    )
    with Image.open(path) as image:
        expected = np.asarray(image.convert("RGB"), int)
    picture = voxlight.render(box_file, (32, 24), frames=6, exposure=1)
    assert picture.dtype == np.uint8
    assert abs(picture - expected).mean() < 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size": (0, 4)}, "each side"),
        ({"camera": 1}, "no camera 1"),
        ({"frames": 0}, "frames"),
        ({"sky": (1, -1, 1)}, "sky"),
        ({"quality": "best"}, "quality"),
    ],
)
def test_bad_options_are_refused(box: Trimesh, options: dict[str, Any], cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        voxlight.render(box, **options)
