import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import trimesh
from trimesh import Trimesh

import voxlight


def test_every_form_of_a_mesh_gives_the_same_grid(box: Trimesh, box_file: Path) -> None:
    expected = np.ones((4, 8, 16), bool)
    expected[1:-1, 1:-1, 1:-1] = False
    forms: list[voxlight.Mesh] = [
        box,
        box_file,
        str(box_file),
        trimesh.Scene(box),
        (box.vertices.tolist(), box.faces.tolist()),
        (np.asfortranarray(box.vertices, np.float32), box.faces.astype(np.uint64)[::-1]),
    ]
    for form in forms:
        grid = pickle.loads(pickle.dumps(voxlight.voxelize(form, 16)))
        np.testing.assert_array_equal(grid.occupancy, expected, strict=True)
        assert grid.occupancy.flags.c_contiguous
        assert (grid.origin.tolist(), grid.voxel_size, grid.triangles) == ([0, 0, 0], 0.25, 12)


def test_a_scenes_nodes_place_and_mirror_its_meshes(box: Trimesh) -> None:
    scene = trimesh.Scene(box)
    scene.add_geometry(box, transform=np.diag([-2.0, 1, 1, 1]))
    grid = voxlight.voxelize(scene, 4, fill="centres")
    assert (grid.origin[0], grid.occupancy.sum(), grid.flipped_triangles) == (-2, 24, 0)


def test_options_place_and_fill_the_grid(box: Trimesh, ball: Trimesh) -> None:
    grid = voxlight.voxelize(box, voxel_size=0.5, fill="solid", cubic=True, padding=1)
    assert (grid.dims, grid.origin.tolist()) == ((10, 10, 10), [-2, -1.5, -0.5])
    assert grid.occupancy.sum() == 2 * 4 * 8
    grid = voxlight.voxelize(box, 4, fill="centres", bounds=[[-1, 1, 3], [3, 3, 5]])
    assert np.argwhere(grid.occupancy).tolist() == [[1, 0, 0]]
    thin, thick = (voxlight.voxelize(ball, 32, thin=thin).occupancy for thin in (True, False))
    assert 0 < thin.sum() < thick.sum()


def test_arrays_far_from_the_origin_keep_their_precision(ball: Trimesh) -> None:
    near, far = (voxlight.voxelize((ball.vertices + at, ball.faces), 31) for at in (0, 1e7))
    assert (near.occupancy != far.occupancy).sum() < 0.01 * near.occupancy.sum()
    np.testing.assert_allclose(far.origin, near.origin + 1e7, rtol=0, atol=1e-5)


def test_colours_and_normals_line_up_with_the_indices(ball: Trimesh) -> None:
    colors = np.where(ball.vertices[:, :1] > 0, [200, 100, 0, 255], [0, 50, 255, 255])
    grid = voxlight.voxelize(
        Trimesh(ball.vertices, ball.faces, vertex_colors=colors), 16, attributes=True
    )
    assert grid.indices is not None and grid.colors is not None and grid.normals is not None
    np.testing.assert_array_equal(grid.indices, np.argwhere(grid.occupancy))
    centres = grid.origin + grid.voxel_size * (grid.indices + 0.5)
    assert (grid.colors[centres[:, 0] > 0.2] == [200, 100, 0, 255]).all()
    assert (grid.colors[centres[:, 0] < -0.2] == [0, 50, 255, 255]).all()
    assert (np.sum(grid.normals * centres, axis=1) > 0.85).all()


def test_distances_are_those_to_a_sphere(ball: Trimesh) -> None:
    field = voxlight.distance(ball, 40, bounds=[-1.5, -1.1, -0.2, 2.5, 1.3, 1.4])
    centres = field.origin + field.voxel_size * (np.moveaxis(np.indices(field.dims), 0, -1) + 0.5)
    exact = (np.linalg.norm(centres, axis=-1) - 1).astype(np.float32)
    np.testing.assert_allclose(field.distances, exact, atol=0.5 * field.voxel_size, strict=True)


def test_an_open_solid_is_warned_of_at_the_callers_line(box: Trimesh) -> None:
    with pytest.warns(UserWarning, match="open") as warnings:
        grid = voxlight.voxelize((box.vertices, box.faces[1:]), 8, fill="solid")
    assert (grid.open_edges, warnings[0].filename) == (3, __file__)


CORNERS = np.eye(3)
TRIANGLE = CORNERS, [[0, 1, 2]]


@pytest.mark.parametrize(
    ("mesh", "options", "kind", "cause"),
    [
        ("gone.obj", {}, FileNotFoundError, "gone.obj"),
        (__file__, {}, ValueError, "unsupported file type"),
        (7, {}, TypeError, "a mesh must be"),
        ((CORNERS, [[0, 1, 3]]), {}, ValueError, "vertex 3"),
        ((CORNERS, [[0, 1, -1]]), {}, ValueError, "vertex -1"),
        ((CORNERS, [[0, 1, 2**32 + 2]]), {}, ValueError, "out of range"),
        ((CORNERS, [[0, 1, 2, 0]]), {}, ValueError, "faces must have the shape"),
        ((CORNERS, [[0, 1, 2.5]]), {}, TypeError, "faces"),
        ((CORNERS, np.empty((0, 3), int)), {}, ValueError, "no triangles"),
        ((CORNERS * np.nan, [[0, 1, 2]]), {}, ValueError, "no triangle with an area"),
        (TRIANGLE, {"resolution": 0}, ValueError, "above 0"),
        (TRIANGLE, {"resolution": 12.5}, TypeError, "integer"),
        (TRIANGLE, {"padding": -1}, ValueError, "padding"),
        (TRIANGLE, {"resolution": 100_000}, ValueError, "would need"),
        (TRIANGLE, {"resolution": 8, "voxel_size": 1}, ValueError, "not both"),
        (TRIANGLE, {"bounds": [0, 1]}, ValueError, "bounds"),
        (TRIANGLE, {"bounds": [1, 1, 1, 0, 0, 0]}, ValueError, "least corner"),
        (TRIANGLE, {"fill": "full"}, ValueError, "fill must be one of"),
    ],
)
def test_bad_input_raises_an_ordinary_exception(
    mesh: Any, options: dict[str, Any], kind: type[Exception], cause: str
) -> None:
    with pytest.raises(kind, match=cause):
        voxlight.voxelize(mesh, **options)


def test_a_field_too_large_for_memory_is_refused(ball: Trimesh) -> None:
    with pytest.raises(MemoryError):
        voxlight.distance(ball, 8192)


def test_probes_find_a_sphere(ball: Trimesh) -> None:
    volume = voxlight.Volume(ball, 48)
    points = np.random.default_rng(0).uniform(-1, 1, (20, 50, 3))
    radii, voxel = np.linalg.norm(points, axis=-1), volume.grid.voxel_size
    occupied, distances, gradients = volume.probe(points)
    np.testing.assert_allclose(distances, radii - 1, atol=voxel)
    clear = abs(radii - 1) > voxel
    assert (occupied == (radii < 1))[clear].all()
    assert (np.sum(gradients * points, axis=-1) > 0.95 * radii)[radii > 0.5].all()
    assert volume.probe(np.empty((0, 3))).gradients.shape == (0, 3)
    assert volume.probe([0, 0, 0]).occupied.shape == ()


def test_rays_and_spheres_stop_at_a_sphere(ball: Trimesh) -> None:
    volume = voxlight.Volume(ball, 48)
    directions = [[-2, 0, 0], [-1, 0, 0], [-1, 0, 0], [0, 1, 0]]
    hits = volume.cast([5, 0, 0], directions, radius=[0, 0.5, 0, 0], length=[9, 9, 3, 9])
    assert hits.hit.tolist() == [True, True, False, False]
    np.testing.assert_allclose(hits.distances, [4, 3.5, np.inf, np.inf], atol=0.02)
    np.testing.assert_allclose(hits.normals[0], [1, 0, 0], atol=0.05)
    with pytest.raises(ValueError, match="finite"):
        volume.cast([np.nan, 0, 0], [1, 0, 0])
    with pytest.raises(ValueError, match="radius"):
        volume.cast([5, 0, 0], [-1, 0, 0], radius=9)
