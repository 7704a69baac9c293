import subprocess
import sys

import pytest

import mdbench
from tests.models.support import NETWORKS


def test_the_networks_are_listed_and_say_what_to_install(monkeypatch):
    monkeypatch.setattr("mdbench.core.component.distributions", lambda name: [])
    listed = mdbench.list_components().set_index("name")["summary"]
    assert len(NETWORKS) == 7
    assert sorted(listed.index[listed.str.contains("pip install torch")]) == sorted(NETWORKS)
    with pytest.raises(mdbench.InputError, match="pip install torch"):
        mdbench.fit("simulated", "lagcn")


def test_listing_imports_no_pytorch():
    program = "import sys, mdbench; mdbench.list_components(); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
