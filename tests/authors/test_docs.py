import json
import runpy
from pathlib import Path

import jsonschema
import pytest
import yaml

from mdbench.suite.document import Document

ROOT = Path(__file__).parents[2]
SUITES = [ROOT / "benchmarks.yaml", *sorted(ROOT.glob("examples/*/benchmarks.yaml"))]


@pytest.fixture(scope="module")
def validator():
    schema = json.loads((ROOT / "docs/suite.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


def test_generated_files_are_current():
    for file, text in runpy.run_path(str(ROOT / "docs/generate.py"))["generated"]().items():
        current = (ROOT / "docs" / file).read_text(encoding="utf-8") == text
        assert current, f"docs/{file} is out of date. Run python docs/generate.py"


@pytest.mark.parametrize("path", SUITES, ids=lambda path: str(path.relative_to(ROOT)))
def test_schema_accepts_our_suites(validator, path):
    validator.validate(Document(path).content)


@pytest.mark.parametrize(
    "mistake",
    ["modles: [pmfmda]", "seed: first", "protocols: [{name: kfold, folds: many}]"],
)
def test_schema_refuses_mistakes(validator, mistake):
    suite = {"datasets": ["simulated"], "models": ["pmfmda"]}
    assert validator.is_valid({"suites": {"a": suite}})
    assert not validator.is_valid({"suites": {"a": suite | yaml.safe_load(mistake)}})
