"""How devices are handed out and probed. `nvidia-smi` and CuPy are stand-ins, so this says nothing of CUDA itself."""

import os
import shlex

import pytest

from specc.smoke.machine import visible_gpus

CUPY = """
    import contextlib, os, types
    import numpy
    from numpy import arange, asarray, asarray as asnumpy

    VISIBLE = os.environ["CUDA_VISIBLE_DEVICES"].split(",")

    class Device(contextlib.AbstractContextManager):
        def __init__(self, index):
            self.pci_bus_id = VISIBLE[index]
        def use(self): pass
        def __exit__(self, *error): pass

    def ElementwiseKernel(*definition):
        return numpy.square

    runtime = types.SimpleNamespace(getDeviceCount=lambda: len(VISIBLE), getDeviceProperties=lambda index: {})
    cuda = types.SimpleNamespace(Device=Device, runtime=runtime)
"""


@pytest.fixture
def four_gpus(work, monkeypatch):
    lines = "".join(f"echo 'GPU {index}: Stand-in (UUID: GPU-{name})'\n" for index, name in enumerate("abcd"))
    program = work.write("bin/nvidia-smi", f"#!/bin/sh\n{lines}")
    program.chmod(0o700)
    monkeypatch.setenv("PATH", f"{program.parent}:{os.environ['PATH']}")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)


def python_with_cupy(smoke, monkeypatch):
    folder = smoke.work.write("modules/cupy.py", CUPY).parent
    variables = {name: smoke.environment.variables[name] for name in ("OPAL_PREFIX", "LD_LIBRARY_PATH")}
    settings = shlex.join(f"{name}={value}" for name, value in (variables | {"PYTHONPATH": folder}).items())
    python = smoke.work.write("own/bin/python", f'#!/bin/sh\nexec env {settings} {smoke.environment.python} "$@"\n')
    python.chmod(0o700)
    monkeypatch.setenv("PATH", smoke.environment.variables["PATH"])
    return python


@pytest.mark.parametrize(
    ("chosen", "visible"), [(None, ["GPU-a", "GPU-b", "GPU-c", "GPU-d"]), ("3,1", ["3", "1"]), ("", []), ("-1", [])]
)
def test_only_the_callers_devices_are_used(four_gpus, monkeypatch, chosen, visible):
    if chosen is not None:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", chosen)
    assert visible_gpus() == visible


def test_ranks_take_one_device_each(smoke, four_gpus, monkeypatch):
    smoke.spec("mpi", nodes=4, resources={"gpu": 8})
    job = smoke.passes("--python", python_with_cupy(smoke, monkeypatch))
    assert [rank["gpu"].split()[-1] for rank in job["ranks"]] == ["GPU-a", "GPU-b", "GPU-c", "GPU-d"]
    assert job["checks"]["gpus"] == "passed"


def test_ranks_that_share_a_device_fail(smoke, four_gpus, monkeypatch):
    smoke.spec("mpi", nodes=2, resources={"gpu": 1}, mpi={"args": ["-x", "CUDA_VISIBLE_DEVICES=0"]})
    (fault,) = smoke.run("--python", python_with_cupy(smoke, monkeypatch))["faults"]
    assert fault["message"].startswith("2 ranks hold the same GPU")


def test_too_few_devices_are_not_checked(smoke, four_gpus, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "2")
    smoke.spec("mpi", nodes=2, resources={"gpu": 1})
    job = smoke.passes()
    assert job["checks"]["gpus"] == "not checked"
    assert job["notes"] == ["GPUs were not checked: the run needs 2 and this machine has 1, so lower --max-processes"]
