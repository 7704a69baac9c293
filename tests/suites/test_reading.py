import pytest

import mdbench
from mdbench.suite.read import read_suite

HEAD = "suites:\n  a:\n    datasets: [simulated]\n"


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "suite.yaml").write_bytes(text.encode(encoding))
    return read_suite(tmp_path / "suite.yaml")


@pytest.mark.parametrize(
    ("lines", "line", "message"),
    [
        ("modles: [pmfmda]", 4, "Did you mean 'models'?"),
        ("models:\n- rlsmda\n- pmfmdaa", 6, "Did you mean 'pmfmda'?"),
        ("models:\n- name: pmfmda\n  rnak: 3", 6, "Did you mean 'rank'?"),
        ("models:\n- name: pmfmda\n  rank: many", 6, "valid integer"),
        ("models:\n- name: pmfmda\n  rank: true", 6, "valid integer"),
        ("models:\n- name: pmfmda\n  rank: 0", 6, "greater than or equal to 1"),
        ("models:\n- name: pmfmda\n  lambda_u: .nan", 6, "finite"),
        ("models: pmfmda", 4, "list"),
        ("models: [pmfmda]\nmodels: [rlsmda]", 5, "duplicate of the one on line 4"),
        ("models:\n- pmfmda\n- {name: pmfmda, rank: 3}", 6, "another `label`"),
        ("models: [{name: pmfmda, label: degree}]", 4, "floor"),
        ("models: [{pmfmda: {rank: 3}}]", 4, "{name: NAME"),
        ("models: []\nsimilarities: [leakfree]", 5, "Did you mean 'leak-free'?"),
        ("models: []\nsimilarities: [{name: x, mirna: semantic, disease: gip}]", 5, "mirna side"),
        ("models: []\nsimilarities: [{name: leak-free, all-pairs: true}]", 5, "redefined"),
        ("models: []\nprotocols: [{name: temporal, later: hmd2}]", 5, "Did you mean 'hmdd2'?"),
        ("models: [{name: pmfmda, grid: {rnak: [1]}}]", 4, "Did you mean 'rank'?"),
        ("models: [{name: pmfmda, tune: {over: {rank: [0]}}}]", 4, "greater than"),
        ("models: []\nexpect:\n- {model: a, metric: auc, value: 1}", 6, "needs 'tolerance'"),
        ("models: [pmfmda\nseed: 1", 5, "not valid YAML"),
        ("models: !!python/object/apply:os.getcwd []", 4, "not valid YAML"),
    ],
)
def test_a_mistake_is_placed_and_explained(tmp_path, lines, line, message):
    with pytest.raises(mdbench.InputError) as caught:
        read(tmp_path, HEAD + "".join(f"    {each}\n" for each in lines.split("\n")))
    assert f"suite.yaml, line {line}: " in str(caught.value)
    assert message in str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_suite_is_read_as_its_author_meant_it(tmp_path, encoding):
    text = HEAD + (
        "    models: [{name: PMFMDA, lambda-1: 1e-3}]  # Sjögren's syndrome\n"
        "    protocols: [{name: kfold, negatives: 1:1}]\n"
    )
    suite = read(tmp_path, text.replace("\n", "\r\n"), encoding)
    assert suite.models["pmfmda"].model.lambda_1 == 0.001
    assert suite.protocols["kfold"].negatives == "1:1"


def test_the_first_suite_is_the_default_and_another_is_suggested(tmp_path):
    text = "suites:\n  one: &one {datasets: [simulated], models: []}\n  two: {<<: *one, seed: 2}\n"
    assert read(tmp_path, text).name == "one"
    assert read_suite(tmp_path / "suite.yaml", "two").seed == 2
    with pytest.raises(mdbench.InputError, match="Did you mean 'two'"):
        read_suite(tmp_path / "suite.yaml", "twoo")
