"""A suite, with every name looked up and every parameter checked."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from mdbench.core.analysis import Analysis
from mdbench.core.dataset import Dataset
from mdbench.core.metric import Metric
from mdbench.core.protocol import Protocol
from mdbench.core.recipe import Recipe
from mdbench.errors import suggest
from mdbench.host.registry import KINDS, Registry
from mdbench.suite.components import Builder, Entry, by_label
from mdbench.suite.contenders import Contender, build_contenders
from mdbench.suite.document import Document
from mdbench.suite.problems import Mistake, at, validated
from mdbench.suite.recipes import build_recipe
from mdbench.suite.schema import Expectation, FileSection, SuiteSection

FLOOR = "degree"
SuiteSource = Path | str | Mapping[str, Any]


@dataclass(frozen=True)
class Suite:
    path: Path | None
    name: str
    registry: Registry
    datasets: dict[str, Dataset]
    recipes: dict[str, Recipe]
    models: dict[str, Contender]
    protocols: dict[str, Protocol]
    metrics: dict[str, Metric]
    analyses: dict[str, Analysis]
    expect: list[Expectation]
    seed: int
    time_limit: float
    keep_scores: bool
    description: str


def suite_names(file: Path | str) -> list[str]:
    return list(Document(Path(file)).content["suites"])


def read_suite(
    file: SuiteSource, name: str | None = None, plugins: Iterable[Path | str] = ()
) -> Suite:
    """The suite called `name`, or the first. A mapping is taken as the body of one suite."""
    if isinstance(file, Mapping):
        body = dict(file)
        registry = Registry([*body.pop("plugins", ()), *plugins])
        return _resolve(body, None, name or "suite", Builder(registry, Path.cwd()))
    document = Document(Path(file))
    folder = document.path.absolute().parent
    try:
        section = validated(FileSection, document.content, "A suite file")
        with at("plugins"):
            registry = Registry([*(folder / each for each in section.plugins), *plugins])
        name = next(iter(section.suites)) if name is None else name
        if name not in section.suites:
            raise Mistake(f"There is no suite '{name}'. {suggest(name, section.suites)}", "suites")
        with at("suites", name):
            return _resolve(section.suites[name], document.path, name, Builder(registry, folder))
    except Mistake as mistake:
        raise document.error(document.line_of(mistake.place), str(mistake)) from None


def _resolve(body: object, path: Path | None, name: str, builder: Builder) -> Suite:
    section = validated(SuiteSection, body, f"suite '{name}'")
    if not section.datasets and (section.models or not section.analyses):
        raise Mistake(f"suite '{name}' needs `datasets`, as in `datasets: [simulated]`.")
    if section.datasets and "models" not in section.model_fields_set:
        raise Mistake(f"suite '{name}' needs `models`, as in `models: [{FLOOR}]`.")
    built: dict[str, Any] = {}
    for kind in ("dataset", "protocol", "metric", "analysis"):
        plural = KINDS[kind][1]
        with at(plural):
            built[plural] = builder.labelled(kind, getattr(section, plural))

    def recipe(entry: Entry) -> list[tuple[str, Recipe]]:
        made = build_recipe(builder, entry)
        return [(made.label, made)]

    with at("similarities"):
        recipes = by_label(section.similarities, recipe)
    with at("models"):
        models = by_label(section.models, partial(build_contenders, builder))
        floor = Contender(builder.build("model", FLOOR))
        if models.setdefault(FLOOR, floor) != floor:
            raise Mistake(f"The label '{FLOOR}' belongs to the floor model. Choose another.")
    expect = []
    for index, entry in enumerate(section.expect):
        with at("expect", index):
            expect.append(validated(Expectation, entry, "An `expect` entry"))
    return Suite(
        path=path,
        name=name,
        registry=builder.registry,
        recipes=recipes,
        models=models,
        expect=expect,
        seed=section.seed,
        time_limit=section.time_limit,
        keep_scores=section.keep_scores,
        description=section.description,
        **built,
    )
