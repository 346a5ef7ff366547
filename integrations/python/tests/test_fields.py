import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import trimesh
from trimesh import Trimesh

import voxlight

needs_command = pytest.mark.skipif(
    "VOXLIGHT_COMMAND" not in os.environ, reason="VOXLIGHT_COMMAND is not set"
)


def sdf(*arguments: str | Path) -> None:
    subprocess.run([os.environ["VOXLIGHT_COMMAND"], "sdf", *arguments], check=True)


def to_box(points: Any) -> Any:
    """The signed distance to the fixture `box`."""
    beyond = abs(points - [0.5, 1, 2]) - [0.5, 1, 2]
    return np.linalg.norm(beyond.clip(0), axis=-1) + beyond.max(axis=-1).clip(max=0)


def centres(grid: voxlight.Grid) -> Any:
    return grid.origin + grid.voxel_size * (np.moveaxis(np.indices(grid.dims), 0, -1) + 0.5)


def test_a_band_has_the_near_voxels_in_numpys_order(box: Trimesh, tmp_path: Path) -> None:
    band = voxlight.narrow_band(box, 37, band=2.2, output=tmp_path / "a.npz")
    exact = to_box(centres(band))
    is_near = abs(exact) < 2.2 * band.voxel_size
    np.testing.assert_array_equal(band.indices, np.argwhere(is_near))
    np.testing.assert_allclose(band.distances, exact[is_near], atol=1e-5)
    with np.load(tmp_path / "a.npz") as saved:
        assert (saved["indices"].dtype, saved["distances"].dtype) == (np.int32, np.float32)
        for name in "indices", "distances", "dims", "origin", "voxel_size", "band":
            np.testing.assert_array_equal(saved[name], getattr(band, name))


@pytest.mark.skipif("OPENVDB_PYTHON" not in os.environ, reason="OPENVDB_PYTHON is not set")
@pytest.mark.parametrize(
    ("options", "grid_class"),
    [
        ({"resolution": 30}, "level"),
        ({"resolution": 30, "unsigned": True}, "unknown"),
        # Deep enough for whole nodes of 128³ voxels to be inside.
        ({"resolution": 280, "bounds": [-0.02, 0.5, 0.5, 0.5, 0.99, 0.99]}, "level"),
        # Long enough for two of the root's children.
        ({"resolution": 4200, "bounds": [-0.005, -0.005, -0.1, 0.01, 0.01, 4.1]}, "level"),
    ],
)
def test_openvdb_reads_a_band(
    box: Trimesh, tmp_path: Path, options: dict[str, Any], grid_class: str
) -> None:
    written, read = tmp_path / "a.vdb", tmp_path / "read.npz"
    band = voxlight.narrow_band(box, band=2.7, output=written, **options)
    reader = Path(__file__).with_name("read_vdb.py")
    subprocess.run([os.environ["OPENVDB_PYTHON"], reader, written, read], check=True)
    with np.load(read) as found:
        assert str(found["grid_class"]).lower().startswith(grid_class)
        assert found["background"] == band.band
        points = centres(band)
        np.testing.assert_allclose(found["places"], [points[0, 0, 0], points[1, 2, 3]], atol=1e-12)
        np.testing.assert_array_equal(np.unique(found["active"], axis=0), band.indices)
        exact = abs(to_box(points)) if "unsigned" in options else to_box(points)
        assert abs(found["values"] - exact.clip(-band.band, band.band)).max() < 1e-5


def test_the_unit_cube_says_how_to_get_back(box: Trimesh) -> None:
    field = voxlight.distance(box, 20, padding=2, unit_cube=True, band=20)
    assert (field.dims, field.origin.tolist(), field.scale) == ((20, 20, 20), [-0.5] * 3, 5)
    exact = to_box(field.centre + field.scale * centres(field))
    np.testing.assert_allclose(field.scale * field.distances, exact, atol=1e-5)


def test_a_sheet_needs_a_thickness() -> None:
    sheet = np.eye(3), [[0, 1, 2]]
    with pytest.warns(UserWarning) as warnings:
        voxlight.distance(sheet, 24)
    assert any("thickness" in str(warning.message) for warning in warnings)
    thick = voxlight.distance(sheet, 24, thickness=0.2)
    assert -0.1 <= thick.distances.min() < -0.08


def test_remeshing_closes_a_mesh_with_holes(ball: Trimesh) -> None:
    with pytest.warns(UserWarning, match="open"):
        closed = voxlight.remesh((ball.vertices, ball.faces[np.arange(5120) % 50 > 0]), 48)
    mesh = Trimesh(closed.vertices, closed.faces)
    assert mesh.is_volume and mesh.euler_number == 2
    assert mesh.volume == pytest.approx(ball.volume, rel=0.01)


@needs_command
@pytest.mark.parametrize("extension", ["glb", "obj", "ply", "stl"])
def test_trimesh_finds_the_commands_meshes_closed(box_file: Path, extension: str) -> None:
    sdf(box_file, "--resolution=64", "-o", output := box_file.with_name(f"closed.{extension}"))
    mesh = trimesh.load_mesh(output)
    assert mesh.is_volume and mesh.volume == pytest.approx(8, rel=0.01)


def test_queries_are_exact_and_keep_their_shape(box: Trimesh) -> None:
    search = voxlight.PointSearch(box)
    points = np.random.default_rng(0).uniform(-1, 5, (20, 50, 3))
    distances, nearest, faces = search.closest(points)
    np.testing.assert_allclose(distances, to_box(points), atol=1e-5)
    np.testing.assert_allclose(np.linalg.norm(nearest - points, axis=-1), abs(distances), atol=1e-5)
    heights = np.sum((nearest - box.triangles[faces, 0]) * box.face_normals[faces], axis=-1)
    np.testing.assert_allclose(heights, 0, atol=1e-5)
    np.testing.assert_allclose(to_box(search.sample(on_surface=100)), 0, atol=1e-6)
    with pytest.raises(ValueError, match="finite"):
        search.closest([np.nan, 0, 0])


@needs_command
@pytest.mark.parametrize(("dtype", "order"), [("f4", "C"), ("f8", "F")])
def test_the_command_measures_given_and_drawn_points(
    box_file: Path, tmp_path: Path, dtype: str, order: Any
) -> None:
    points = np.array(np.random.default_rng(1).uniform(-1, 5, (30, 3)), dtype, order=order)
    np.save(given := tmp_path / "points.npy", points)
    sdf(box_file, "--points", given, "--near-surface=20", "-o", tmp_path / "a.npz")
    with np.load(tmp_path / "a.npz") as saved:
        np.testing.assert_array_equal(saved["points"][:-20], points)
        np.testing.assert_allclose(saved["distances"], to_box(saved["points"]), atol=1e-5)
        np.testing.assert_allclose(to_box(saved["nearest"]), 0, atol=1e-5)
        assert saved["faces"].shape == (50,)
