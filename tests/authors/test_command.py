import io
import json
import sys
import textwrap
import time

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import loadmat, savemat

import mdbench
from mdbench import InputError, MdbenchError
from mdbench.host.registry import Registry
from mdbench.suite.components import Builder
from mdbench.verification.sample import TINY
from mdbench_plugins.models.command.exchange import Exchange

ECHO = "import shutil; shutil.copy('input/associations.csv', 'output/scores.csv')"


@pytest.fixture
def build(tmp_path):
    def command(script=ECHO, **parameters):
        (tmp_path / "method.py").write_text(textwrap.dedent(script))
        entry = {"name": "command", "run": [sys.executable, "-S", "method.py"], **parameters}
        return Builder(Registry(), tmp_path).build("model", entry)

    return command


def score(model):
    return model.score(mdbench.training_view(TINY, model, seed=7))


@pytest.fixture(scope="module")
def train():
    model = Builder(Registry(), None).build("model", {"name": "classifier"})
    return mdbench.training_view(TINY, model)


def load(folder, name, format):
    if format == "mat":
        return loadmat(folder / "input/data.mat")[name]
    path = folder / f"input/{name}.{format}"
    return np.load(path) if format == "npy" else np.loadtxt(path, delimiter=",")


def save(folder, values, format):
    path = folder / f"output/scores.{format}"
    if format == "mat":
        savemat(path, {"scores": values})
    elif format == "npy":
        np.save(path, values)
    else:
        np.savetxt(path, values, delimiter=",")


@given(st.sampled_from(["csv", "npy", "mat"]), st.booleans(), st.integers(0, 1), st.booleans())
def test_conventions_round_trip(tmp_path_factory, train, format, transposed, base, listed):
    folder, exchange = tmp_path_factory.mktemp("task"), Exchange(format, transposed, base)
    exchange.write(folder, exchange.arrays(train, True), {"seed": 1, "settings": {}})
    truth = np.random.default_rng(0).random(train.shape)
    theirs, known = (truth.T, train.known.T) if transposed else (truth, train.known)

    assert np.array_equal(load(folder, "associations", format), known)
    assert np.array_equal(load(folder, "mirna_similarity", format), train.mirna_similarity)
    assert known[tuple(load(folder, "pairs", format).astype(int).T - base)].all()
    queries = load(folder, "queries", format).astype(int)[::-1]
    rows = np.column_stack([queries, theirs[tuple(queries.T - base)]])
    save(folder, rows if listed else theirs, format)
    assert np.array_equal(exchange.read(folder, train, listed)[~train.known], truth[~train.known])


def test_what_is_handed_over_does_not_tell_held_out_pairs_from_candidates():
    class Spy(mdbench.Model):
        name = "spy"

        def score(self, train):
            arrays = Exchange("npy", False, 0).arrays(train, False)
            queries = arrays["queries"]
            assert queries.tolist() == sorted(queries.tolist())
            assert len(np.unique(arrays["negatives"][tuple(queries.T)])) == 1
            assert not arrays["associations"][tuple(queries.T)].any()
            return np.zeros(train.shape)

    protocols = [{"name": "kfold", "folds": 2, "negatives": "1:1"}]
    suite = {"datasets": ["simulated"], "models": [Spy()], "protocols": protocols}
    assert set(mdbench.run(suite | {"metrics": ["auc"]}, jobs=1).table["status"]) == {"ok"}


def test_program_gets_seed_settings_side_data_and_plain_arguments(build, tmp_path, monkeypatch):
    monkeypatch.setenv("MDBENCH_DATA", str(tmp_path))
    script = f"""
        import json, os, sys
        seen = [sys.argv[1:], json.load(open('input/task.json')), dict(os.environ), os.getcwd(),
                open('input/side_family.csv').read().split(), sorted(os.listdir())]
        json.dump(seen, open({str(tmp_path / "seen.json")!r}, 'w'))
        {ECHO}
    """
    run = [sys.executable, "-S", "method.py", "$HOME; touch x", "*", 3]
    score(build(script, run=run, settings={"k": [1]}, side=["family"], environment={"A": "b"}))
    arguments, task, environment, folder, family, present = json.loads(
        (tmp_path / "seen.json").read_text()
    )
    assert arguments == ["$HOME; touch x", "*", "3"]
    assert task == {"seed": 7, "device": "cpu", "settings": {"k": [1]}}
    assert environment["A"] == "b" and not {"MDBENCH_DATA", "MDBENCH_CACHE"} & set(environment)
    assert family == ["family-0", "family-1", "family-2", "family-3", '""']
    assert present == ["input", "method.py", "output"]
    assert not (tmp_path / folder).exists()


def test_matlab_gets_doubles_and_cells(tmp_path, train):
    exchange = Exchange("mat", False, 1)
    task = {"seed": 3, "settings": {"rank": 2, "kinds": ["a", "bc"], "none": None}}
    exchange.write(tmp_path, exchange.arrays(train, False), task)
    variables = loadmat(tmp_path / "input/data.mat", simplify_cells=True)
    assert variables["pairs"].dtype == np.float64
    assert isinstance(variables["settings"]["rank"], float)
    assert list(variables["settings"]["kinds"]) == ["a", "bc"]
    assert tuple(variables["diseases"]) == train.diseases


def writes(text):
    return f"open('output/scores.csv', 'w').write({text!r})"


@pytest.mark.parametrize(
    ("script", "parameters", "message"),
    [
        ("raise SystemExit('no licence')", {}, "status 1. Its stderr ends:\nno licence"),
        ("print('nothing to do')", {}, "(?s)did not write output/scores.csv.*nothing to do"),
        (writes(""), {}, "comma-separated"),
        (writes("a,b\n1,2"), {}, "no header"),
        (writes("1,1,1,1,1\n" * 6), {}, "Check `orientation`"),
        (writes("nan,nan,nan,nan,nan,nan\n" * 5), {}, "NaN"),
        (writes("0,0\n"), {"returns": "pairs"}, "three columns"),
        (writes("0,0,1\n"), {"returns": "pairs"}, r"lacks \d+ pairs"),
        (writes("0,0,1\n0,0,2"), {"returns": "pairs"}, "twice"),
        (writes("1,1,1\n0,1,1"), {"returns": "pairs", "index_base": 1}, "row 2 is outside"),
        ("", {"run": ["no-such-program"]}, "Could not start no-such-program"),
    ],
)
def test_failures_are_explained(build, script, parameters, message):
    with pytest.raises(MdbenchError, match=message):
        score(build(script, **parameters))


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"run": "python method.py"}, "no shell"),
        ({"run": []}, "run"),
        ({"include": ["absent.m"]}, "does not exist"),
        ({"include": ["method.py", "method.py"]}, "is taken"),
    ],
)
def test_bad_entries_are_refused(build, parameters, message):
    with pytest.raises(InputError, match=message):
        build(**parameters)


def alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_time_limit_ends_children_and_orphans(build, tmp_path):
    pids = tmp_path / "pids"
    script = f"echo $$ > {pids}; sleep 60 & echo $! >> {pids}; (sleep 60 & echo $! >> {pids}); wait"
    with pytest.raises(MdbenchError, match="stopped after 2 s"):
        score(build(run=["sh", "-c", script], time_limit=2))
    started = [int(pid) for pid in pids.read_text().split()]
    for _ in range(100):
        if any(map(alive, started)):
            time.sleep(0.05)
    assert len(started) == 3 and not any(map(alive, started))


def test_editing_a_script_or_its_library_misses_the_cache(build, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/extra.py").write_text("")
    log = tmp_path / "fits"
    script = f"import lib.extra; open({str(log)!r}, 'a').write('x'); {ECHO}"

    def fits(script):
        suite = {
            "datasets": [TINY],
            "models": [build(script, include=["lib"])],
            "protocols": [{"name": "kfold", "folds": 2}],
        }
        mdbench.run(suite, cache=tmp_path / "cache", jobs=1, reuse=True)
        return len(log.read_text())

    assert [fits(script), fits(script), fits(script + " ")] == [2, 2, 4]
    (tmp_path / "lib/extra.py").write_text("# changed")
    assert fits(script + " ") == 6


def test_a_program_gets_the_parts_and_a_validation_split_with_its_own_similarities(build):
    script = """
        import shutil
        shutil.copy('input/associations.npy', 'output/scores.npy')
        shutil.copytree('input', 'output/files')
    """
    options = {"format": "npy", "orientation": "disease-by-mirna", "index_base": 1}
    model = build(script, parts=True, validation=True, **options)
    train = mdbench.training_view("simulated", model)
    files = model.fit(train).files
    seen = {name[:-4]: np.load(io.BytesIO(each)) for name, each in files.items() if "npy" in name}

    held_out = seen["validation/held_out"][:, ::-1] - 1
    inner = train.without(held_out)
    assert len(held_out) == pytest.approx(len(train.pairs) / 5, abs=1)
    assert np.array_equal(seen["validation/associations"].T, inner.known)
    assert np.array_equal(seen["validation/candidates"].T, ~train.known)
    for folder, view in {"": train, "validation/": inner}.items():
        assert np.array_equal(seen[f"{folder}mirna_similarity"], view.mirna_similarity)
        for label, part in view.similarities("mirna").parts.items():
            assert np.array_equal(seen[f"{folder}mirna_part_{label}"], part.values)
            assert np.array_equal(seen[f"{folder}mirna_defined_{label}"], part.defined)
    assert not np.array_equal(seen["mirna_part_gip"], seen["validation/mirna_part_gip"])


def with_history(build, text):
    model = build(f"{ECHO}; open('output/history.csv', 'w').write({text!r})")
    return model.fit(mdbench.training_view(TINY, model))


@pytest.mark.parametrize(
    "text", ["epoch,loss,auc\n1,0.7,\n2,0.5,0.9\n", '"epoch";"loss";"auc"\n\n1;0,7;NA\n2;0,5;0,9']
)
def test_a_program_returns_a_history(build, text):
    expected = [{"epoch": 1, "loss": 0.7}, {"epoch": 2, "loss": 0.5, "auc": 0.9}]
    assert with_history(build, text).steps == expected


@pytest.mark.parametrize("text", ["", "1,0.7\n2,0.5", "epoch,loss\n1,high", "loss\n1,2\n"])
def test_a_bad_history_is_named(build, text):
    with pytest.raises(MdbenchError, match=r"output/history\.csv"):
        with_history(build, text)
