"""The colours of a trimesh object, read as those of the file that it came from would be."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

# trimesh stands these in for a colour and for an image that a file does not have.
_NO_COLOR = (102, 102, 102, 255)
_NO_IMAGE = [[100, 100, 100, 255]] * 4


@dataclass(frozen=True, eq=False)
class Look:
    """A material, and what it needs at each vertex. Colours have an alpha.

    Attributes:
        srgb_colors: A row for each vertex.
        linear_colors: In their place, as glTF has them.
        uvs: A row for each vertex, from the texture's top left.
        texels: sRGB, with the top row first.
        texture_size: Texels across and down.
        base_color: Linear.
        alpha_cutoff: There are holes where alpha is below this.
        is_blended: Whether alpha is the share of the surface that is there.
    """

    srgb_colors: NDArray[np.uint8] | None = None
    linear_colors: NDArray[np.float32] | None = None
    uvs: NDArray[np.float32] | None = None
    texels: NDArray[np.uint8] | None = None
    texture_size: tuple[int, int] = (0, 0)
    base_color: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)
    alpha_cutoff: float | None = None
    is_blended: bool = False


Part = tuple[NDArray[np.float64], NDArray[np.int64], Look]


def colored_parts(mesh: Any, vertices: NDArray[np.float64], faces: NDArray[np.int64]) -> list[Part]:
    """Split a mesh into parts that each have one material."""
    visual = getattr(mesh, "visual", None)
    if visual is None or visual.kind is None:
        return [(vertices, faces, Look())]
    if visual.kind == "face":
        corners = np.arange(faces.size).reshape(-1, 3)
        colors = np.repeat(visual.face_colors, 3, axis=0)
        return [(vertices[faces.ravel()], corners, Look(srgb_colors=colors))]
    if visual.kind == "vertex":
        if "from_gltf_primitive" in mesh.metadata:
            return [(vertices, faces, Look(linear_colors=_unit(visual.vertex_colors)))]
        return [(vertices, faces, Look(srgb_colors=np.ascontiguousarray(visual.vertex_colors)))]
    tints = visual.vertex_attributes.data.get("color")
    uvs = None if visual.uv is None else np.array((0, 1) + (1, -1) * visual.uv, "f4", order="C")
    shared = Look(linear_colors=None if tints is None else _unit(tints), uvs=uvs)
    materials = getattr(visual.material, "materials", [visual.material])
    chosen = np.zeros(len(faces)) if visual.face_materials is None else visual.face_materials
    return [
        (vertices, faces[np.equal(chosen, index)], _with_material(shared, material))
        for index, material in enumerate(materials)
    ]


def _with_material(look: Look, material: Any) -> Look:
    if hasattr(material, "baseColorFactor"):
        look = _with_image(look, material.baseColorTexture)
        if material.baseColorFactor is not None:
            look = replace(look, base_color=tuple(_unit(material.baseColorFactor)))
        cutoff = 0.5 if material.alphaCutoff is None else material.alphaCutoff
        return replace(
            look,
            alpha_cutoff=cutoff if material.alphaMode == "MASK" else None,
            is_blended=material.alphaMode == "BLEND",
        )
    # As in an MTL file, an image replaces the colour.
    look = _with_image(look, material.image)
    if look.texels is not None:
        return look
    if "kd" in material.kwargs:
        return replace(look, base_color=(*np.resize(material.kwargs["kd"], 3), 1.0))
    if tuple(material.diffuse) == _NO_COLOR:
        return look
    return replace(look, base_color=tuple(_unit(material.diffuse)))


def _with_image(look: Look, image: Any) -> Look:
    if image is None:
        return look
    texels = np.asarray(image.convert("RGBA")).reshape(-1, 4)
    if np.array_equal(texels, _NO_IMAGE):
        return look
    return replace(look, texels=texels, texture_size=image.size)


def _unit(colors: ArrayLike) -> NDArray[np.float32]:
    """Scale colours to run from 0 to 1, and give them an alpha."""
    given = np.asarray(colors)
    white = np.iinfo(given.dtype).max if given.dtype.kind == "u" else 1
    unit = np.ones((*given.shape[:-1], 4), np.float32)
    unit[..., : given.shape[-1]] = given / white
    return unit
