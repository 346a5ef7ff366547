"""A trimesh object has the colours of the file that it came from."""

from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image
from trimesh import Trimesh
from trimesh.visual import TextureVisuals
from trimesh.visual.material import PBRMaterial

import voxlight

QUAD = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"
TEXELS = np.random.default_rng(0).integers(0, 256, (8, 8, 3), np.uint8)


def assert_same_colors(path: Path) -> None:
    meshes: list[voxlight.Mesh] = [path, trimesh.load_scene(path)]
    from_file, through = (voxlight.voxelize(mesh, 16, attributes=True).colors for mesh in meshes)
    assert from_file is not None and through is not None and from_file.min() < 200
    np.testing.assert_allclose(through.astype(int), from_file, atol=1)


@pytest.mark.parametrize("material", ["Kd 0.8 0.1 0.3", "Kd 1 1 1\nmap_Kd paint.png"])
def test_an_obj_material(tmp_path: Path, material: str) -> None:
    Image.fromarray(TEXELS).save(tmp_path / "paint.png")
    (tmp_path / "a.mtl").write_text(f"newmtl paint\n{material}\n")
    (tmp_path / "a.obj").write_text(f"mtllib a.mtl\nusemtl paint\n{QUAD}")
    assert_same_colors(tmp_path / "a.obj")


@pytest.mark.parametrize("texture", [None, Image.fromarray(TEXELS)])
def test_a_gltf_material(box: Trimesh, tmp_path: Path, texture: Image.Image | None) -> None:
    material = PBRMaterial(baseColorFactor=[128, 64, 255, 255], baseColorTexture=texture)
    box.visual = TextureVisuals(uv=box.vertices[:, 1:] / 4.3, material=material)
    box.export(tmp_path / "a.glb")
    assert_same_colors(tmp_path / "a.glb")


@pytest.mark.parametrize(
    ("name", "kind", "count"),
    [("a.ply", "face_colors", 12), ("a.ply", "vertex_colors", 8), ("a.glb", "vertex_colors", 8)],
)
def test_plain_colors(box: Trimesh, tmp_path: Path, name: str, kind: str, count: int) -> None:
    setattr(box.visual, kind, TEXELS.reshape(-1, 3)[:count])
    box.export(tmp_path / name)
    assert_same_colors(tmp_path / name)
