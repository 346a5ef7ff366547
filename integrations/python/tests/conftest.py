from pathlib import Path

import pytest
import trimesh


@pytest.fixture
def box() -> trimesh.Trimesh:
    """From the origin to (1, 2, 4)."""
    mesh: trimesh.Trimesh = trimesh.creation.box(bounds=[[0, 0, 0], [1, 2, 4]])
    return mesh


@pytest.fixture
def ball() -> trimesh.Trimesh:
    """Of radius 1, around the origin."""
    mesh: trimesh.Trimesh = trimesh.creation.icosphere(subdivisions=4)
    return mesh


@pytest.fixture
def box_file(box: trimesh.Trimesh, tmp_path: Path) -> Path:
    path = tmp_path / "a bóx.obj"
    box.export(path)
    return path
