"""GPUs, as far as a mock nvidia-smi and a mock PyTorch can show."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mdbench
from mdbench.core.settings import Settings, device_setting
from mdbench.host import gpus
from mdbench.runner.devices import Devices
from mdbench.verification.behaviour import gap
from mdbench_plugins.models.degree import Degree
from tests.run.support import SMALL, mock_gpus, mock_torch, model, write_suite

MIXED = """GPU 0: Big (UUID: GPU-aaa)
  MIG 1g.5gb      Device  0: (UUID: MIG-x)
  MIG 1g.5gb      Device  1: (UUID: MIG-y)
GPU 1: Small (UUID: GPU-abb)
"""


class Silent(mdbench.Model):
    name = "silent"
    needs = ()

    def score(self, train):
        return train.associations.cumsum(axis=0)


class Declares(Silent):
    uses_gpu = True


@pytest.fixture
def two_gpus(tmp_path, monkeypatch):
    mock_gpus(tmp_path, monkeypatch)
    mock_torch(tmp_path, monkeypatch)


@pytest.mark.parametrize(
    ("choice", "setting"),
    [("CUDA", "cuda"), (0, "0"), ([2, 0], "2,0"), ("cuda:1, cuda:0,1", "1,0"), (range(2), "0,1")],
)
def test_ways_to_name_a_device(choice, setting):
    assert device_setting(choice) == setting


@pytest.mark.parametrize("choice", ["gpu", "", [], "-1", "0,,1", "cpu,0", 1.5, True])
def test_an_unknown_device_is_bad_input(choice):
    with pytest.raises(mdbench.InputError, match="auto, cpu, cuda"):
        device_setting(choice)


@pytest.mark.parametrize(
    ("visible", "device", "expected"),
    [
        (None, "auto", [("MIG-x", "Big MIG 1g.5gb"), ("MIG-y", "Big MIG 1g.5gb"), ("1", "Small")]),
        (None, "2", [("1", "Small")]),
        ("GPU-ab,MIG-y", "1", [("MIG-y", "Big MIG 1g.5gb")]),
        ("MIG-GPU-aaa/1/0", "auto", [("MIG-GPU-aaa/1/0", "Big MIG 1g.5gb")]),
        ("MIG-GPU-abb/1/0", "auto", []),
        ("1,7,0", "cuda", [("1", "Big or Small")]),
        ("GPU-a", "auto", []),
        ("", "auto", []),
        ("-1", "auto", []),
        ("1", "1", []),
    ],
)
def test_only_the_gpus_that_were_allotted_are_used(monkeypatch, visible, device, expected):
    monkeypatch.setattr(gpus, "_listing", lambda: MIXED)
    monkeypatch.setattr(os, "environ", {} if visible is None else {gpus.VISIBLE: visible})
    machine = gpus.survey(device, for_torch=False)
    assert [(gpu.id, gpu.model) for gpu in machine.gpus] == expected
    assert bool(machine.lack) == (not expected)


def test_without_a_gpu_cuda_is_an_error_and_auto_takes_the_cpu(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert Devices().of(Declares()).name == "cpu"
    for attempt in (
        lambda: mdbench.run(write_suite(tmp_path), device="cuda"),
        lambda: mdbench.fit(SMALL, "degree", device=[0]),
        lambda: mdbench.predict(SMALL, "degree", "Disease 1", device="cuda"),
        lambda: mdbench.verify("degree", device="cuda"),
    ):
        with pytest.raises(mdbench.InputError, match=r"nvidia-smi.*--device cpu"):
            attempt()


@pytest.mark.parametrize(
    ("version", "code", "cause"),
    [("9+cpu", "", "CPU build"), ("9", "raise OSError('the driver is too old')", "too old")],
)
def test_a_pytorch_that_cannot_use_the_gpu(tmp_path, monkeypatch, version, code, cause):
    mock_gpus(tmp_path, monkeypatch)
    mock_torch(tmp_path, monkeypatch, version, code)
    assert Devices().of(Declares()).kind == Devices().of(Degree()).kind
    assert Devices().of(Silent()).gpu_models, "it may use another library"
    with pytest.raises(mdbench.InputError, match=cause):
        Devices(Settings(device="cuda")).of(Declares())


def test_a_plain_run_looks_for_no_gpu(monkeypatch):
    monkeypatch.setattr(gpus, "_listing", lambda: pytest.fail("it looked"))
    assert mdbench.dry_run({"datasets": [SMALL], "models": ["pmfmda"]}).status.eq("ok").all()


def test_fits_are_spread_and_stored_by_the_kind_of_device(tmp_path, monkeypatch, capsys, two_gpus):
    monkeypatch.setenv(gpus.VISIBLE, "1,0")
    # The first fit waits for the second, so that both workers are sure to get one.
    body = f"""print("sees", os.environ.get("CUDA_VISIBLE_DEVICES"), train.validation().train.device)
        os.makedirs(os.path.join(met := {str(tmp_path)!r} + "/" + self.name, str(os.getpid())), 511, True)
        while len(os.listdir(met)) < 2: time.sleep(0.01)
        return train.associations"""  # noqa: E501
    classes = model("net", body, "uses_gpu = True"), model("old", body)
    suite = write_suite(tmp_path, *classes, models=["net", "old"])
    devices = mdbench.run(suite, cache=tmp_path, jobs=2).manifest["devices"]
    lines = capsys.readouterr().err.splitlines()
    seen = {(line[1:4], line.partition("sees ")[2]) for line in lines}
    assert seen == {("net", "0 cuda"), ("net", "1 cuda"), ("old", "0,1 cpu"), ("old", "1,0 cpu")}
    assert devices["net"] == "cuda Mock A"
    assert devices["old"] == f"{devices['degree']}, offered cuda Mock A"
    on_cpu = mdbench.dry_run(suite, cache=tmp_path, device="cpu")
    assert list(on_cpu.model[on_cpu.to_fit == 0]) == ["degree"]


def test_which_of_two_like_gpus_made_a_fit_does_not_matter(tmp_path, monkeypatch, two_gpus):
    body = "print(os.environ['CUDA_VISIBLE_DEVICES']); return train.associations"
    file = write_suite(
        tmp_path, model("net", body, "uses_gpu = True"), models=[{"name": "net", "reuse": True}]
    )

    def output(device):
        return mdbench.fit(SMALL, "net", file=file, cache=tmp_path, device=device).output.strip()

    assert [output(1), output(0)] == ["1", "1"]
    assert output("cpu") in ("", "-1")
    mock_gpus(tmp_path, monkeypatch, "Mock B")
    assert output(0) == "0"


class Noisy(Declares):
    """A model on a GPU, which may keep a trace of the last split."""

    noise: float
    memory_weight: float = 0

    def score(self, train):
        assert train.device == "cuda"
        scores = train.rng().random(train.shape)
        before, sys.last_split = getattr(sys, "last_split", 0), train.associations
        kept = self.memory_weight * before * ~train.known
        return scores + kept + self.noise * np.random.default_rng().random(train.shape)


@pytest.mark.parametrize(
    ("parameters", "failing"),
    [({"noise": 0.1}, "repeatable"), ({"noise": 1e-6, "memory_weight": 1e-3}, "state")],
)
def test_verify_allows_for_rounding_and_for_nothing_else(two_gpus, parameters, failing):
    from mdbench.verification.verifier import findings, prepared

    with prepared(Noisy(**parameters)) as (component, facilities):
        first = next(each for each in findings(component, facilities) if each.status != "passed")
    assert (first.check, first.status) == (failing, "failed")


@given(st.floats(-1e6, 1e6), st.floats(1e-3, 1e3))
def test_a_gap_depends_on_neither_offset_nor_scale_nor_a_mask(offset, scale):
    one = np.r_[np.linspace(0, 1, 201), np.full(50, -1e9), np.nan]
    other = one + np.where(one == 0.5, 0.098, 0)
    assert gap([one * scale + offset], [other * scale + offset]) == pytest.approx(0.1, rel=0.02)


def test_pytorch_has_one_thread_in_a_worker_and_under_debug():
    pytest.importorskip("torch")
    script = """
import json, mdbench, numpy as np
class Counts(mdbench.Model):
    name, needs = "counts", ()
    def score(self, train):
        import torch
        return np.full(train.shape, torch.get_num_threads())
data = {"name": "simulated", "mirnas": 40, "diseases": 30, "associations": 240}
print(json.dumps([mdbench.fit(data, Counts(), debug=d).matrix.max() for d in (False, True)]))
"""
    many = os.environ | {"OMP_NUM_THREADS": "2", "MKL_NUM_THREADS": "2"}
    done = subprocess.run([sys.executable, "-c", script], env=many, capture_output=True, text=True)
    assert json.loads(done.stdout) == [1, 1], done.stderr
