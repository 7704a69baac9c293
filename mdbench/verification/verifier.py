"""Finding the component that is meant, and running its checks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mdbench.core.component import Component
from mdbench.core.dataset import Dataset
from mdbench.core.settings import DeviceChoice, Settings, device_setting
from mdbench.errors import InputError, MdbenchError, Skip, suggest
from mdbench.host.gpus import survey
from mdbench.host.plugin_files import module_name
from mdbench.host.registry import IMPORT_SECONDS, KINDS, Registry
from mdbench.host.sandbox import Sandbox
from mdbench.runner.devices import Devices
from mdbench.suite.components import Builder, Entry
from mdbench.suite.dry_build import DryBuild
from mdbench.suite.read import Suite, read_suite
from mdbench.suite.recipes import build_recipe
from mdbench.suite.schema import SuiteSection
from mdbench.verification.consumers import ModelTrial, SimilarityTrial
from mdbench.verification.contract import Requirement, requirements_of
from mdbench.verification.evaluation import MetricTrial, ProtocolTrial
from mdbench.verification.producers import AnalysisTrial, DatasetTrial
from mdbench.verification.subject import CheckOptions, Fault, Finding, Subject
from mdbench.verification.trial import Trial

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_DATASET = "hmdd2"
TRIALS: dict[str, type[Trial[Any]]] = {
    "model": ModelTrial,
    "similarity": SimilarityTrial,
    "dataset": DatasetTrial,
    "protocol": ProtocolTrial,
    "metric": MetricTrial,
    "analysis": AnalysisTrial,
}


def verify(
    entry: Entry,
    plugins: Iterable[Path | str] = (),
    dataset: Entry | None = None,
    kind: str | None = None,
    file: Path | str | None = None,
    suite: str | None = None,
    device: DeviceChoice = "auto",
) -> pd.DataFrame:
    """Check a component, and return a row of check, status, detail and remedy for each check.

    `entry` is a name, a mapping as in a suite, or an object; with `file`, it is a label in that
    suite file. `dataset` is the real data for the leak audit.
    """
    import pandas as pd

    with prepared(entry, plugins, dataset, kind, file, suite, device) as (component, check_options):
        return pd.DataFrame(list(findings(component, check_options)))


@contextmanager
def prepared(
    entry: Entry,
    plugins: Iterable[Path | str] = (),
    dataset: Entry | None = None,
    kind: str | None = None,
    file: Path | str | None = None,
    suite: str | None = None,
    device: DeviceChoice = "auto",
) -> Iterator[tuple[Component, CheckOptions]]:
    if kind is not None and kind not in KINDS:
        raise InputError(f"There is no kind '{kind}'. {suggest(kind, KINDS)}")
    resolved = None if file is None else read_suite(file, suite, plugins)
    builder = Builder(resolved.registry if resolved else Registry(plugins), Path.cwd())
    if resolved:
        component = _choose(str(entry), _labelled(resolved), kind, f" in suite '{resolved.name}'")
        dataset = resolved.datasets.get(dataset, dataset) if isinstance(dataset, str) else dataset
    else:
        with Sandbox() as sandbox:
            careful = replace(builder, dry_build=DryBuild(sandbox, IMPORT_SECONDS))
            component = build(careful, entry, kind)
    real = None if dataset is None else builder.build("dataset", dataset)
    setting = device_setting(device)
    placed = Devices(Settings(device=setting)).of(component)
    gpus = survey(setting, for_torch=False).gpus if placed.gpu_models else ()
    with facilities_for(builder, real, resolved) as check_options:
        for worker in check_options.workers:
            worker.use(placed.variables(setting, gpus, number=0))
        yield component, replace(check_options, device=placed)


@contextmanager
def facilities_for(
    builder: Builder, dataset: Dataset | None, suite: Suite | None = None
) -> Iterator[CheckOptions]:
    files = {module_name(file): file for file in builder.registry.files}
    with Sandbox(files) as first, Sandbox(files) as second, Sandbox(files) as third:
        yield CheckOptions(
            dataset=dataset,
            default_dataset=builder.build("dataset", DEFAULT_DATASET),
            suite_datasets=tuple(suite.datasets.values()) if suite else (),
            recipe=build_recipe(builder, "leak-free"),
            time_limit=(suite or SuiteSection()).time_limit,
            workers=(first, second, third),
        )


def build(builder: Builder, entry: Entry, kind: str | None = None) -> Component:
    """The component that `entry` stands for, whatever its kind."""
    if isinstance(entry, Component):
        return entry
    name = entry.get("name") if isinstance(entry, Mapping) else entry
    classes = {each: builder.registry.classes(each) for each in KINDS}
    try:
        found = _choose(str(name), classes, kind, "")
    except InputError as error:
        broken = builder.registry.broken.items()
        notes = "".join(f"Plugin {origin} did not load: {reason}. " for origin, reason in broken)
        raise InputError(notes + str(error)) from None
    component: Component = builder.build(found.kind, entry)
    return component


def _labelled(suite: Suite) -> dict[str, Mapping[str, Component]]:
    return {
        "model": {label: each.model for label, each in suite.models.items()},
        "similarity": {
            each.label: each.similarity
            for recipe in suite.recipes.values()
            for each in (*recipe.mirna.ingredients(), *recipe.disease.ingredients())
        },
        "dataset": suite.datasets,
        "protocol": suite.protocols,
        "metric": suite.metrics,
        "analysis": suite.analyses,
    }


def _choose(
    name: str, by_kind: Mapping[str, Mapping[str, Any]], kind: str | None, where: str
) -> Any:
    offered = {each: named for each, named in by_kind.items() if kind in (None, each)}
    kinds = [each for each, named in offered.items() if name in named]
    if not kinds:
        hint = suggest(name, (each for named in offered.values() for each in named))
        route = "" if where else " For a plugin file use --plugin, and for a label use --file."
        raise InputError(f"There is no {kind or 'component'} '{name}'{where}. {hint}{route}")
    if len(kinds) > 1:
        raise InputError(f"'{name}' is both a {' and a '.join(kinds)}. Choose with --kind.")
    return offered[kinds[0]][name]


def findings(component: Component, check_options: CheckOptions) -> Iterator[Finding]:
    output, *others = requirements_of(component)
    subject = Subject(TRIALS[component.kind], component, check_options)
    _attempt(output, subject)
    for dataset in (
        [check_options.dataset] if check_options.dataset else check_options.suite_datasets
    ):
        if subject.findings[output.name].status == "not run":
            subject = Subject(subject.trial_type, component, check_options, stand_in=dataset)
            _attempt(output, subject)
    yield subject.findings[output.name]
    for requirement in others:
        yield _attempt(requirement, subject)


def _attempt(requirement: Requirement, subject: Subject) -> Finding:
    name, after = requirement.name, requirement.after
    try:
        if after and subject.findings[after].status != "passed":
            raise Skip(f"'{after}' did not pass.")
        finding = Finding(name, "passed", requirement.check(subject) or "")
    except Skip as reason:
        finding = Finding(name, "not run", str(reason))
    except MdbenchError as error:
        remedy = error.remedy if isinstance(error, Fault) else requirement.remedy
        finding = Finding(name, "failed", str(error), remedy)
    subject.findings[name] = finding
    return finding
