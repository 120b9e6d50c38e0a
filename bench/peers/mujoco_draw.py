"""Draws scenes that the benchmark has dumped with MuJoCo's offscreen renderer, and prints its frames a second.

usage: mujoco_draw.py DUMP WIDTH[,WIDTH...] HEIGHT[,HEIGHT...] SLICES STACKS color|depth|segmentation
       mujoco_draw.py DUMP WIDTH HEIGHT SLICES STACKS first FILE | png PATTERN | video FFMPEG_OPTIONS...

The set-up favours MuJoCo. Shadows, reflections and multisampling are off, and
placing the objects is not timed. A buffer's figure is that of the median frame.
"""

import math
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

os.environ.setdefault("MUJOCO_GL", "egl")
os.environ.setdefault("EGL_PLATFORM", "surfaceless")

import mujoco
import numpy as np
from mujoco_meshes import add_surfaces, bind_surface

SECONDS: float = float(os.environ.get("SEQUA_BENCH_SECONDS", "1.5"))
KINDS: list[mujoco.mjtGeom] = [mujoco.mjtGeom.mjGEOM_BOX, mujoco.mjtGeom.mjGEOM_ELLIPSOID, mujoco.mjtGeom.mjGEOM_CAPSULE, mujoco.mjtGeom.mjGEOM_PLANE]
MESH: int = 4
CAMERA: int = -1


def read_dump(path: str) -> list[np.ndarray]:
    """Returns each frame's rows, the camera's first: kind, size (3), position (3), matrix (9), colour (4)."""
    rows = np.fromfile(path, np.float32).reshape(-1, 20).astype(np.float64)
    return np.split(rows, np.flatnonzero(rows[:, 0] == CAMERA)[1:])


def build_model(directory: Path, width: int, height: int, slices: int, stacks: int) -> mujoco.MjModel:
    spec = mujoco.MjSpec.from_string(f"""
        <mujoco><visual>
          <global offwidth="{width}" offheight="{height}"/>
          <quality offsamples="0" shadowsize="0" numslices="{slices}" numstacks="{stacks}" numquads="1"/>
        </visual></mujoco>""")
    add_surfaces(spec, directory)
    return spec.compile()


def new_renderer(model: mujoco.MjModel, count: int, width: int, height: int) -> mujoco.Renderer:
    model.vis.global_.offwidth, model.vis.global_.offheight = width, height
    renderer = mujoco.Renderer(model, height, width, max_geom=count)
    renderer.update_scene(mujoco.MjData(model))
    renderer.scene.flags[mujoco.mjtRndFlag.mjRND_SHADOW] = 0
    renderer.scene.flags[mujoco.mjtRndFlag.mjRND_REFLECTION] = 0
    return renderer


def place(renderer: mujoco.Renderer, frame: np.ndarray) -> None:
    scene = renderer.scene
    (fov, near, far), axes = frame[0, 1:4], frame[0, 7:16].reshape(3, 3)
    for camera in scene.camera:
        camera.pos, camera.forward, camera.up = frame[0, 4:7], -axes[:, 2], axes[:, 1]
        camera.frustum_near, camera.frustum_far, camera.frustum_center = near, far, 0
        camera.frustum_top = near * math.tan(math.radians(fov / 2))
        camera.frustum_bottom = -camera.frustum_top
    scene.lights[0].dir = -axes[:, 2]
    scene.ngeom = len(frame) - 1
    for i, (geom, row) in enumerate(zip(scene.geoms, frame[1:])):
        kind = mujoco.mjtGeom.mjGEOM_MESH if row[0] == MESH else KINDS[int(row[0])]
        mujoco.mjv_initGeom(geom, kind, row[1:4], row[4:7], row[7:16], row[16:20].astype(np.float32))
        if row[0] == MESH:
            bind_surface(renderer.model, geom, int(row[1]))
        geom.segid, geom.objid = i, i


def median_rate(renderer: mujoco.Renderer) -> float:
    image = renderer.render()
    reused = {} if image.dtype != np.uint8 else {"out": image}
    durations: list[float] = []
    end = time.perf_counter() + SECONDS
    while len(durations) < 3 or time.perf_counter() < end:
        began = time.perf_counter()
        renderer.render(**reused)
        durations.append(time.perf_counter() - began)
    return 1 / statistics.median(durations)


def film_rate(renderer: mujoco.Renderer, frames: list[np.ndarray], write: Callable[[int, np.ndarray], object], finish: Callable[[], object]) -> float:
    renderer.render()
    began, placing = time.perf_counter(), 0.0
    for number, frame in enumerate(frames):
        before = time.perf_counter()
        place(renderer, frame)
        placing += time.perf_counter() - before
        write(number, renderer.render())
    finish()
    return len(frames) / (time.perf_counter() - began - placing)


def save_png(path: str, image: np.ndarray) -> None:
    from PIL import Image

    Image.fromarray(image).save(path, compress_level=1)


def run(renderer: mujoco.Renderer, frames: list[np.ndarray], mode: str, rest: list[str]) -> float:
    if mode == "first":
        save_png(rest[0], renderer.render())
        return 0
    if mode == "png":
        pool = ThreadPoolExecutor()
        return film_rate(renderer, frames, lambda number, image: pool.submit(save_png, rest[0] % number, image), pool.shutdown)
    if mode == "video":
        source = f"ffmpeg -v error -y -f rawvideo -pix_fmt rgb24 -r 60 -s {renderer.width}x{renderer.height} -i -"
        encoder = subprocess.Popen(source.split() + rest, stdin=subprocess.PIPE)
        return film_rate(renderer, frames, lambda _, image: encoder.stdin.write(image.data), encoder.communicate)
    if mode != "color":
        getattr(renderer, f"enable_{mode}_rendering")()
    return median_rate(renderer)


if __name__ == "__main__":
    dump = read_dump(sys.argv[1])
    widths, heights = ([int(side) for side in argument.split(",")] for argument in sys.argv[2:4])
    compiled = build_model(Path(sys.argv[1]).parent, widths[0], heights[0], int(sys.argv[4]), int(sys.argv[5]))
    for size in zip(widths, heights):
        with new_renderer(compiled, max(map(len, dump)), *size) as peer:
            place(peer, dump[0])
            print("rate", run(peer, dump, sys.argv[6], sys.argv[7:]))
