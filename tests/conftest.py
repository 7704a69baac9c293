import os

import pytest
from hypothesis import settings

from tests.systems import WINE

settings.register_profile("quick", max_examples=30, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

# The tests run side by side, so each keeps to one thread.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"
os.environ["LOKY_MAX_CPU_COUNT"] = "1"  # And to one worker, unless it asks for more.

if WINE:
    # Wine 8 aborts in this call. Without it, shutil copies files by itself.
    vars(__import__("_winapi")).pop("CopyFile2", None)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MDBENCH_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


def pytest_runtest_setup(item):
    if item.get_closest_marker("real_data") and not os.environ.get("MDBENCH_DATA"):
        pytest.skip("needs the public data: set MDBENCH_DATA")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail any test that would be skipped")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skipped under --no-skips: {report.longrepr}"
    return report
