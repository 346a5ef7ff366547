import json
import multiprocessing
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from trimesh import Trimesh

import voxlight

needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="workers are forked on Linux")


def run(program: str, *arguments: Path, **environment: str) -> str:
    """What a new interpreter prints."""
    command: list[str | Path] = [sys.executable, "-c", program, *arguments]
    return subprocess.check_output(command, env=os.environ | environment, text=True, timeout=180)


def test_threads_share_the_device(box: Trimesh) -> None:
    with ThreadPoolExecutor(4) as pool:
        grids = pool.map(lambda n: voxlight.voxelize(box, 4 * n, fill="solid"), range(1, 17))
        assert [grid.occupancy.sum() for grid in grids] == [8 * n**3 for n in range(1, 17)]


def test_other_threads_run_during_a_call(ball: Trimesh) -> None:
    mesh = np.array(ball.vertices), np.array(ball.faces)
    voxlight.distance(mesh, 8)
    thread = threading.Thread(target=voxlight.distance, args=(mesh, 96))
    interval = sys.getswitchinterval()
    # The thread now gives the lock up only of its own accord.
    sys.setswitchinterval(1000)
    try:
        thread.start()
        assert thread.is_alive()
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_spawned_workers_work_after_the_parent_has(box_file: Path) -> None:
    expected = voxlight.voxelize(box_file).occupancy
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        grids = pool.map_async(voxlight.voxelize, [box_file] * 4).get(120)
    assert all((grid.occupancy == expected).all() for grid in grids)


@needs_fork
def test_forked_workers_work_until_the_parent_has_and_then_say_why_not(box_file: Path) -> None:
    program = """
import multiprocessing, sys, voxlight
def work():
    globals().pop("volume", None)
    return voxlight.voxelize(sys.argv[1], 8).dims
def in_a_fork():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(work)
print(in_a_fork())
volume = voxlight.Volume(sys.argv[1], 8)
try:
    in_a_fork()
except RuntimeError as error:
    print(error)
"""
    before, after = run(program, box_file).splitlines()
    assert before == "(2, 4, 8)"
    assert 'multiprocessing_context="spawn"' in after


def test_a_missing_adapter_is_named(box_file: Path) -> None:
    program = """
import sys, voxlight
try:
    voxlight.voxelize(sys.argv[1])
except RuntimeError as error:
    print(error)
"""
    assert "no graphics adapter" in run(program, box_file, WGPU_ADAPTER_NAME="no such adapter")
    with pytest.raises(ValueError, match="no adapter"):
        voxlight.use_adapter(len(voxlight.adapters()))


@pytest.mark.parametrize("gpus", [0, 1])
def test_the_ray_example_maps_a_data_set(box: Trimesh, tmp_path: Path, gpus: int) -> None:
    meshes, grids = tmp_path / "meshes", tmp_path / "grids"
    for index in range(4):
        (meshes / str(index)).mkdir(parents=True)
        Trimesh(box.vertices + index, box.faces).export(meshes / str(index) / "model.obj")
    (meshes / "bad.obj").write_text("f 1 2 3\n")
    # Without this file Ray asks the clouds' metadata services, even with statistics off.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    program = f"""
import json, pathlib, ray, sys
from ray_data_set import voxelize_all
ray.init("local", num_cpus=2, num_gpus={gpus}, include_dashboard=False, log_to_driver=False)
print(json.dumps(list(voxelize_all(*map(pathlib.Path, sys.argv[1:]), "*.obj", 16))))
ray.shutdown()
"""
    printed = run(
        program,
        meshes,
        grids,
        HOME=str(tmp_path),
        PYTHONPATH=str(Path(__file__).parents[1] / "examples"),
        RAY_USAGE_STATS_ENABLED="0",
        # On every system, 0 keeps Ray to the loopback address.
        RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
    )
    *good, bad = sorted(json.loads(printed.splitlines()[-1]), key=lambda line: line["input"])
    assert "bad.obj" in bad["error"]
    assert [line["origin"] for line in good] == [[index] * 3 for index in range(4)]
    expected = voxlight.voxelize(box, 16).occupancy
    for index in range(4):
        np.testing.assert_array_equal(np.load(grids / str(index) / "model.obj.npy"), expected)
