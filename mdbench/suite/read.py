"""A suite, with every name looked up and every parameter checked."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from mdbench.core.analysis import Analysis
from mdbench.core.dataset import Dataset
from mdbench.core.metric import Metric
from mdbench.core.protocol import Protocol
from mdbench.core.recipe import Recipe
from mdbench.core.settings import Settings, current_settings
from mdbench.core.stored_results import reading
from mdbench.errors import InputError, suggest
from mdbench.host.registry import IMPORT_SECONDS, Registry
from mdbench.host.sandbox import Sandbox
from mdbench.suite.components import Builder, Entry, by_label
from mdbench.suite.contenders import Contender, build_contenders, variants_of
from mdbench.suite.document import Document
from mdbench.suite.dry_build import DryBuild
from mdbench.suite.joining import Join, read_join
from mdbench.suite.problems import Mistake, at, validated
from mdbench.suite.protocol_entries import build_protocols
from mdbench.suite.recipes import build_recipe
from mdbench.suite.schema import Expectation, FileSection, SuiteSection

FLOOR = "degree"
PAPER_FLOOR = "paper-count"
SuiteSource = Path | str | Mapping[str, Any]


@dataclass(frozen=True)
class Suite:
    path: Path | None
    name: str
    registry: Registry
    datasets: dict[str, Dataset]
    recipes: dict[str, Recipe]
    models: dict[str, Contender]
    focus: str | None
    variants: list[str]
    """The labels of the models that are variants of the focus."""
    protocols: dict[str, Protocol]
    protocol_grids: dict[str, dict[str, Any]]
    """For each protocol that is a point of a grid: that `grid`, by label, and the `point`."""
    join: Join | None
    metrics: dict[str, Metric]
    analyses: dict[str, Analysis]
    expect: list[Expectation]
    seed: int
    seeds: int
    time_limit: float
    keep_scores: bool
    keep_fits: bool
    description: str
    optional: frozenset[str]
    """The models that were added as floors, and join only where papers are held out."""
    builder: Builder
    """Makes further components, and knows this suite's labels."""


def suite_bodies(file: Path | str) -> dict[str, Any]:
    """Each suite of a file as it is written, by name. No plugin is loaded."""
    document = Document(Path(file))
    with _placed_in(document):
        return validated(FileSection, document.content, "A suite file").suites


def read_suite(
    file: SuiteSource | Suite, name: str | None = None, plugins: Iterable[Path | str] = ()
) -> Suite:
    """The suite called `name`, or the first. A mapping is taken as the body of one suite."""
    if isinstance(file, Suite):
        return file
    # Plugins' validators run here, and one that changed folder would move every relative path.
    with contextlib.chdir(Path.cwd()), Sandbox() as sandbox:
        return _read(file, name, plugins, sandbox)


def _read(
    file: SuiteSource, name: str | None, plugins: Iterable[Path | str], sandbox: Sandbox
) -> Suite:
    def builder(body: object, files: Iterable[Path | str], folder: Path) -> Builder:
        limit = _import_limit(body)
        registry = Registry([*files, *plugins], limit, sandbox)
        return Builder(registry, folder, dry_build=DryBuild(sandbox, limit))

    if not isinstance(file, Mapping | str | Path):
        raise InputError(f"A suite is a file's path or a dict, not {type(file).__name__}.")
    if isinstance(file, Mapping):
        body = dict(file)
        files = body.pop("plugins", ())
        return _resolve(body, None, name or "suite", builder(body, files, Path.cwd()))
    document = Document(Path(file))
    folder = document.path.absolute().parent
    with _placed_in(document):
        section = validated(FileSection, document.content, "A suite file")
        name = next(iter(section.suites)) if name is None else name
        if name not in section.suites:
            raise Mistake(f"There is no suite '{name}'. {suggest(name, section.suites)}", "suites")
        with at("plugins"):
            made = builder(
                section.suites[name], (folder / each for each in section.plugins), folder
            )
        with at("suites", name):
            return _resolve(section.suites[name], document.path, name, made)


@contextlib.contextmanager
def _placed_in(document: Document) -> Iterator[None]:
    try:
        yield
    except Mistake as mistake:
        error = document.error(document.line_of(mistake.place), str(mistake))
        error.trace = mistake.trace
        raise error from None


def builder_for(
    file: SuiteSource | None = None, suite: str | None = None, plugins: Iterable[Path | str] = ()
) -> tuple[Builder, Settings]:
    """For a fit outside a run. If a suite is named, its labels and its time limit hold."""
    if file is None and suite is None:
        return Builder(Registry(plugins), Path.cwd()), current_settings()
    declared = read_suite("benchmarks.yaml" if file is None else file, suite, plugins)
    builder = replace(declared.builder, folder=Path.cwd())
    return builder, replace(current_settings(), time_limit=declared.time_limit)


def _import_limit(body: object) -> float:
    """A suite's own time limit holds for importing its plugins too. It is checked later."""
    given = body.get("time-limit", body.get("time_limit")) if isinstance(body, Mapping) else None
    return given if isinstance(given, int | float) and given > 0 else IMPORT_SECONDS


def _recipes(builder: Builder, entries: Sequence[Entry]) -> dict[str, Recipe]:
    return by_label(entries, lambda entry: [((made := build_recipe(builder, entry)).label, made)])


_BUILDERS: dict[str, Callable[[Builder, Sequence[Entry]], dict[str, Any]]] = {
    "datasets": lambda builder, entries: builder.labelled("dataset", entries),
    "protocols": lambda builder, entries: by_label(entries, partial(build_protocols, builder)),
    "metrics": lambda builder, entries: builder.labelled("metric", entries),
    "similarities": _recipes,
}


def _resolve(body: object, path: Path | None, name: str, builder: Builder) -> Suite:
    section = validated(SuiteSection, body, f"suite '{name}'")
    join = None
    if section.join is not None:
        with at("join"):
            join = read_join(section, builder.folder)
        with reading(join.run.folder):
            section = join.section(section)
    if not section.datasets and (section.models or not section.analyses):
        raise Mistake(f"suite '{name}' needs `datasets`, as in `datasets: [simulated]`.")
    if section.datasets and "models" not in section.model_fields_set:
        raise Mistake(f"suite '{name}' needs `models`, as in `models: [{FLOOR}]`.")
    built: dict[str, Any] = {}
    for plural, build in _BUILDERS.items():
        with at(plural), reading(join.run.folder) if join else contextlib.nullcontext():
            entries = getattr(section, plural)
            built[plural] = (
                join.built(plural, entries, build, builder) if join else build(builder, entries)
            )
    recipes, protocols = built.pop("similarities"), built["protocols"]
    built["protocols"] = {label: each.protocol for label, each in protocols.items()}
    with at("models"):
        models = by_label(section.models, partial(build_contenders, builder))
        floors = [FLOOR]
        if any(protocol.whole_papers for protocol in built["protocols"].values()):
            floors.append(PAPER_FLOOR)
        optional = frozenset(floors) - {FLOOR, *models}
        for label in floors:
            floor = Contender(builder.build("model", label))
            if models.setdefault(label, floor) != floor:
                raise Mistake(f"The label '{label}' belongs to a floor model. Choose another.")
    with at("focus"):
        is_joined = join and section.focus in join.models and section.focus not in models
        variants = [] if section.focus is None or is_joined else variants_of(section.focus, models)
    fitted = {label: contender.model for label, contender in models.items()}
    declared = {"dataset": built["datasets"], "model": fitted, "recipe": recipes}
    builder = replace(builder, declared=declared)
    with at("analyses"):
        built["analyses"] = builder.labelled("analysis", section.analyses)
    expect = []
    for index, entry in enumerate(section.expect):
        with at("expect", index):
            expect.append(validated(Expectation, entry, "An `expect` entry"))
    return Suite(
        path=path,
        name=name,
        registry=builder.registry,
        recipes=recipes,
        join=join,
        protocol_grids={
            label: {"grid": each.grid, "point": each.point}
            for label, each in protocols.items()
            if each.grid
        },
        models=models,
        focus=section.focus,
        variants=variants,
        expect=expect,
        seed=section.seed,
        seeds=section.seeds,
        time_limit=section.time_limit,
        keep_scores=section.keep_scores,
        keep_fits=section.keep_fits,
        optional=optional,
        builder=replace(builder, dry_build=None),
        description=section.description,
        **built,
    )
