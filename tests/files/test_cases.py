"""Small made-up folders that are easily misread, through the command as a user runs it."""

import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import mdbench
from mdbench.cli.main import main

CASES = Path(__file__).parent / "cases"
USUAL = 18, 11, 66


def inspect(case, options=""):
    return CliRunner().invoke(main, ["inspect", str(CASES / case), "--json", *shlex.split(options)])


def summary(case, options=""):
    outcome = inspect(case, options)
    assert outcome.exit_code == 0, outcome.output
    return json.loads(outcome.output)


def sizes(found):
    return found["mirnas"], found["diseases"], found["associations"]


@pytest.mark.parametrize(
    ("case", "answers", "expected"),
    [
        ("other-relation", ["--associations mirna_disease.csv", "--threshold 0.4"], USUAL),
        ("mixed-triples", ["--where 2=associated_with"], USUAL),
        ("half-identifiers", ["--mirna-column 1 --disease-column 2", "--indices false"], USUAL),
        (
            "parallel-index-files",
            ["--associations mirna_index.txt --disease-path disease_index.txt"],
            USUAL,
        ),
        (
            "own-split",
            ["--associations train.csv --validation-path valid.csv --test-path test.csv"],
            USUAL,
        ),
    ],
)
def test_one_round_of_questions_has_the_answers_ready_to_paste(case, answers, expected):
    asked = inspect(case)
    assert asked.exit_code == 2
    assert set(answers) <= {line.strip() for line in asked.output.splitlines()}
    assert sizes(summary(case, " ".join(answers))) == expected


def test_indices_that_overrun_their_lists_stop_the_reading():
    outcome = inspect("indices-past-lists")
    assert outcome.exit_code == 2 and "index 19 is outside the 18 names" in outcome.output


def test_identifiers_beside_indices_are_a_question_even_when_the_columns_are_given():
    outcome = inspect("half-identifiers", "--mirna-column 1")
    assert outcome.exit_code == 2 and "--indices false" in outcome.output


def test_matrices_of_paths_are_no_similarities():
    found = summary("paths-as-similarity")
    supplied = found["suite"]["similarities"][1]
    assert sizes(found) == USUAL and supplied["mirna"] == ["gip"]
    assert Path(supplied["disease"][0]["path"]).name == "disease_semantic.npz"


def test_a_list_with_two_columns_of_names_is_a_question():
    asked = inspect("several-name-columns").output.splitlines()
    answer = next(line for line in asked if line.endswith(""""Drug"}'"""))
    found = summary("several-name-columns", f"{answer} --entities drug disease")
    assert sizes(found) == (4, 3, 7) and "DX001" in found["degrees"]["mirna"]["largest"]


def test_one_chinese_name_is_read_as_utf_8():
    assert "乳腺癌" in mdbench.load(CASES / "one-chinese-name/pairs.csv").diseases


def test_gene_symbols_are_the_mirnas_that_they_name():
    data = mdbench.load(CASES / "gene-symbols/pairs.csv")
    assert (*data.shape, len(data.pairs)) == (3, 6, 11)


def test_a_split_of_its_own_is_run_as_it_is_given():
    answer = "--associations train.csv --validation-path valid.csv --test-path test.csv"
    found = summary("own-split", answer)
    assert found["own_split"] == {"training": 50, "validation": 8, "test": 8}
    results = mdbench.run(found["suite"], debug=True)
    assert set(results.splits["protocol"]) == {"official"} and set(results.splits["pairs"]) == {8}


def test_an_embedding_becomes_features():
    found = summary("embeddings")
    (entry,) = found["suite"]["datasets"]
    assert sizes(found) == USUAL and found["side_data"]["mirna_embedding"]["covered"] == 18
    entry["features"]["mirna_embedding"]["independent"] = True
    del entry["label"]
    model = {"name": "classifier", "side": ["mirna_embedding"]}
    assert mdbench.training_view(entry, model).side["mirna_embedding"].shape == (18, 6)


def test_low_values_may_mean_known():
    columns = "--mirna-column compound --disease-column target"
    asked = inspect("lower-is-known")
    assert (
        asked.exit_code == 2 and "--label-column kd" in asked.output and "--below" in asked.output
    )
    assert inspect("lower-is-known", columns).exit_code == 2
    assert sizes(summary("lower-is-known", f"{columns} --label-column kd --below 30")) == USUAL
