"""Casts rays at a mesh with mj_multiRay, prints the best rate of five passes, and writes the distances.

usage: mujoco_rays.py VERTICES INDICES RAYS DISTANCES

The files are raw little-endian arrays. RAYS is the common origin, then one unit direction for each ray.
"""

import sys
import time

import mujoco
import numpy as np


def main() -> None:
    vertices_path, indices_path, rays_path, distances_path = sys.argv[1:]
    spec = mujoco.MjSpec()
    spec.add_mesh(
        name="terrain",
        uservert=np.fromfile(vertices_path, "<f4"),
        userface=np.fromfile(indices_path, "<i4"),
        inertia=mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL,
    )
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname="terrain", contype=0, conaffinity=0)
    model = spec.compile()
    data = mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    rays = np.fromfile(rays_path, "<f4").astype(np.float64)
    origin, directions = rays[:3], rays[3:]
    ray_count = len(directions) // 3
    geom_ids, distances = np.zeros(ray_count, np.int32), np.zeros(ray_count)
    durations = []
    for _ in range(5):
        start = time.process_time()
        mujoco.mj_multiRay(model, data, origin, directions, None, True, -1, geom_ids, distances, None, ray_count, 1e9)
        durations.append(time.process_time() - start)
    distances.astype("<f4").tofile(distances_path)
    print(f"rate {ray_count / min(durations):.0f}")


if __name__ == "__main__":
    main()
