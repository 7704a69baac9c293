import os
import subprocess
import sysconfig
import venv

import pytest


@pytest.fixture(scope="session")
def shell(tmp_path_factory):
    """Runs commands in a new virtual environment that borrows this one's packages, offline."""
    root = tmp_path_factory.mktemp("venv")
    venv.create(root, symlinks=True)
    borrowed = f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})"
    (next(root.glob("lib/*/site-packages")) / "borrowed.pth").write_text(borrowed)
    launchers = {
        "mdbench": 'python -m mdbench "$@"',
        "pytest": 'python -m pytest "$@"',
        "pip": 'python -m pip "$@" --no-index --no-build-isolation',
    }
    for name, line in launchers.items():
        (root / "bin" / name).write_text(f"#!/bin/sh\nexec {line}\n")
        (root / "bin" / name).chmod(0o755)

    def run(script, folder, real_data=False):
        environment = {**os.environ, "PATH": f"{root / 'bin'}{os.pathsep}{os.environ['PATH']}"}
        if not real_data:
            environment.pop("MDBENCH_DATA", None)
        done = subprocess.run(
            ["sh", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run
