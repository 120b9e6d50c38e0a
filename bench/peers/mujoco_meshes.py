"""Loads the surfaces that the benchmark has dumped into a MuJoCo model.

Surface N is the files N.positions, N.normals, N.uvs and N.indices, and N.png if it has a texture.
"""

from pathlib import Path

import mujoco
import numpy as np


def add_surfaces(spec: mujoco.MjSpec, directory: Path) -> None:
    """Adds each surface as the mesh and the material of the same number."""
    textures: dict[bytes, str] = {}
    for number in range(len(list(directory.glob("*.indices")))):
        stem = directory / str(number)
        mesh = spec.add_mesh(name=str(number), inertia=mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL)
        mesh.uservert = np.fromfile(stem.with_suffix(".positions"), np.float32)
        mesh.usernormal = np.fromfile(stem.with_suffix(".normals"), np.float32)
        mesh.usertexcoord = np.fromfile(stem.with_suffix(".uvs"), np.float32)
        mesh.userface = np.fromfile(stem.with_suffix(".indices"), np.int32)
        material, image = spec.add_material(name=str(number)), stem.with_suffix(".png")
        if image.exists():
            contents = image.read_bytes()
            if contents not in textures:
                textures[contents] = str(number)
                spec.add_texture(name=str(number), type=mujoco.mjtTexture.mjTEXTURE_2D, file=str(image))
            material.textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = textures[contents]


def bind_surface(model: mujoco.MjModel, geom: mujoco.MjvGeom, number: int) -> None:
    """Makes a placed geom show a surface, undoing the compiler's move to its principal axes."""
    rotation = np.empty(9)
    mujoco.mju_quat2Mat(rotation, model.mesh_quat[number])
    geom.pos = geom.pos + geom.mat @ model.mesh_pos[number]
    geom.mat = geom.mat @ rotation.reshape(3, 3)
    geom.dataid, geom.matid = 2 * number, number
    geom.texcoord = int(model.mesh_texcoordadr[number] >= 0)
