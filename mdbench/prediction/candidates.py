"""From a question to a prediction."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from mdbench.core.analysis import Evidence, EvidenceSource
from mdbench.core.component import declared_paths
from mdbench.core.dataset import Dataset
from mdbench.core.model import Model
from mdbench.core.parts import Axis
from mdbench.core.recipe import Recipe
from mdbench.core.settings import DeviceChoice, device_setting
from mdbench.core.text import few
from mdbench.errors import InputError, Skip, suggest
from mdbench.host.guard import guarding
from mdbench.host.registry import Registry
from mdbench.prediction.assembly import tables_of
from mdbench.prediction.background import Background
from mdbench.prediction.fitter import Fitter
from mdbench.prediction.labels import Labels
from mdbench.prediction.listing import SourceName
from mdbench.prediction.new_diseases import require_known_diseases, with_new_diseases
from mdbench.prediction.notes import (
    ALL_SOURCES,
    dataset_notes,
    evidence_notes,
    name_warnings,
    new_disease_notes,
    scope,
    unread_warnings,
)
from mdbench.prediction.ranked_list import Ranking
from mdbench.prediction.result import Prediction, writer_for
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.task import make_setup
from mdbench.runner.untested_fits import unusable
from mdbench.side_files import all_side_data
from mdbench.suite.components import Builder, Entry, by_label
from mdbench.suite.contenders import build_model
from mdbench.suite.read import FLOOR, SuiteSource, builder_for
from mdbench.suite.recipes import build_recipe

Names = str | Sequence[str]


def predict(
    dataset: Entry | Path = ALL_SOURCES,
    model: Entry | Sequence[Entry] = "mdstack",
    disease: Names = (),
    **options: Any,
) -> pd.DataFrame:
    """The top candidates, a row each. The options are those of `rank_candidates`.

    `attrs` has the `notes` of the `Prediction`, and as records its counts beside degree and
    chance: `summary`, `weights` and `back_test`.
    """
    found = rank_candidates(dataset, model, disease, **options)
    table = found.candidates
    for name in ("summary", "weights", "back_test"):
        table.attrs[name] = getattr(found, name).to_dict("records")
    table.attrs["notes"] = found.notes
    return table


def rank_candidates(
    dataset: Entry | Path = ALL_SOURCES,
    model: Entry | Sequence[Entry] = "mdstack",
    disease: Names = (),
    *,
    mirna: Names = (),
    new_disease: Names = (),
    top: int = 20,
    include_known: bool = False,
    unreported: bool = False,
    hide_disease: Names = (),
    hide_mirna: Names = (),
    sources: Names | None = None,
    back_test: bool = True,
    similarity: Entry | Recipe = "leak-free",
    seed: int = 0,
    out: Path | str | None = None,
    plugins: Iterable[Path | str] = (),
    file: SuiteSource | None = None,
    suite: str | None = None,
    refit: bool = False,
    debug: bool = False,
    device: DeviceChoice | None = None,
    dry_run: bool = False,
) -> Prediction:
    """Rank miRNAs for each `disease` and `new_disease`, and diseases for each `mirna`.

    Several models give a consensus. Hidden names lose their pairs before anything is computed.
    `unreported` lists only pairs that no source has, whatever the dataset.
    `sources` narrows the evidence, and `()` leaves it out. `out` is a .csv, .xlsx or .html file.
    `back_test` fits the models a second time, on the earlier papers of a dataset that has PMIDs.
    With `file`, the dataset, the models and the recipe may be labels of that suite. `dry_run`
    checks the question, fits nothing and lists nothing.
    """
    if not (disease or mirna or new_disease):
        raise InputError("There is nothing to rank for. Give a --disease or a --mirna.")
    if top < 1:
        raise InputError(f"--top is {top}. Ask for 1 candidate or more.")
    if unreported and include_known:
        raise InputError("--unreported and --include-known contradict each other. Drop one.")
    builder, settings = builder_for(file, suite, plugins)
    settings = replace(settings, refit=refit or settings.refit, debug=debug or settings.debug)
    if device is not None:
        settings = replace(settings, device=device_setting(device))
    models = _models(builder, _listed(model))
    recipe = build_recipe(builder, similarity)
    given: Dataset = builder.build("dataset", _dataset_entry(dataset, builder))
    if out is not None:
        others = [*builder.registry.files, *([Path(file)] if isinstance(file, str | Path) else [])]
        similarities = [each.similarity for each in recipe.ingredients()]
        inputs = declared_paths(
            [given, models, similarities, builder.registry.one_of_each("evidence")]
        )
        _check_out(out := Path(out).absolute(), given, [*inputs, *others])
    with guarding(settings) as guard:
        given, new = guard(given, given.obtainable), _listed(new_disease)
        loaded = with_new_diseases(LoadedDataset(given, guard=guard), new, guard)
        place = given.default_label
        labels = Labels(loaded.data, place, _listed(hide_mirna), _listed(hide_disease))
        require_known_diseases(labels, _listed(disease))
        asked: dict[Axis, list[int]] = {
            "disease": labels.find([*_listed(disease), *new], "disease"),
            "mirna": labels.find(_listed(mirna), "mirna"),
        }
        queries = [(axis, index) for axis, indices in asked.items() for index in indices]
        _check_models(models, loaded, recipe, labels, queries)
        chosen = _sources(builder.registry, sources)
        if dry_run:
            return Prediction("")
        if unreported:
            chosen = builder.registry.one_of_each("evidence")
        looked_up = (guard(each, partial(each.look_up, given, loaded.data)) for each in chosen)
        evidence: list[Evidence] = [each for each in looked_up if each]
        if sources and not evidence:
            raise InputError(f"There is no evidence source for {place}. Leave --source out.")
        readable = [labels.gather(each) for each in evidence if not each.problem]
        while unreported and readable:
            labels.leave_out(readable.pop())
        annotators = builder.registry.one_of_each("annotator")
        background = Background(loaded, labels, annotators, guard, sources is None or bool(sources))
        fitter = Fitter(builder, models, recipe, seed, settings)
        tests, untested = fitter.back_tests(given, labels, queries if back_test else (), guard)
        scores, how = fitter.fit(loaded, labels, tests)
        degree = fitter.floor(FLOOR, loaded, labels.known)
        rankings = [
            Ranking(labels, *query, scores, degree, readable, top=top, include_known=include_known)
            for query in queries
        ]
        tested = {
            each: test.counts(each) for each in rankings for test in tests if test.serves(each)
        }
        tables = tables_of(labels, background, rankings, tested)
        about = guard(given, given.describe)
    warnings = (
        *name_warnings(labels, [*_listed(mirna), *_listed(hide_mirna)]),
        *new_disease_notes(labels, len(set(map(str.strip, new))), background.semantic),
        *about.caveats,
        *unread_warnings(evidence),
    )
    found = Prediction(
        f"Candidates for {few([each.query for each in rankings], 3)}",
        **tables,
        scope=scope(given, about.reports_until, include_known, unreported),
        may_flatter=unreported or labels.undated > 0,
        source_names={each.source: SourceName(each.title, each.about) for each in readable},
        warnings=warnings,
        notes=(
            *warnings,
            *dataset_notes(given, labels, fitter),
            *(about.understood if given.name == ALL_SOURCES else ()),
            *evidence_notes(evidence, labels, asked["disease"], unreported),
            *how,
            *untested,
            *background.notes,
        ),
        nouns=labels.data.nouns,
    )
    if out is not None:
        found.save(Path(out))
    return found


def _listed(items: object) -> list[Any]:
    return list(items) if isinstance(items, list | tuple) else [items]


def _models(builder: Builder, entries: Sequence[Entry]) -> dict[str, Model]:
    if not entries:
        raise InputError("There is no model to rank with. Give a --model.")

    def labelled(entry: Entry) -> list[tuple[str, Model]]:
        model = build_model(builder, entry)
        return [(model.default_label, model)]

    return by_label(entries, labelled)


def _dataset_entry(dataset: Entry | Path, builder: Builder) -> Entry:
    known = [*builder.registry.classes("dataset"), *builder.declared.get("dataset", ())]
    if isinstance(dataset, str) and dataset.casefold() not in map(str.casefold, known):
        path = Path(dataset)
        if path.suffix[1:2].isalpha() or len(path.parts) > 1 or path.is_file():
            return path
    return dataset


def _check_out(out: Path, dataset: Dataset, inputs: Sequence[Path]) -> None:
    writer_for(out)
    of_sides = (file for side in all_side_data(dataset).values() for file in side.files)
    for path in (*inputs, *of_sides) if out.exists() else ():
        if not (isinstance(path, Path) and path.exists()):
            continue
        if any(each.samefile(path) for each in (out, *out.resolve().parents)):
            raise InputError(f"{out} is read by this prediction. Choose another --out.")


def _check_models(
    models: Mapping[str, Model],
    loaded: LoadedDataset,
    recipe: Recipe,
    labels: Labels,
    queries: Sequence[tuple[Axis, int]],
) -> None:
    for model in models.values():
        try:
            make_setup("", loaded, model, recipe)
        except Skip as reason:
            raise unusable(model, reason) from None
    for axis, index in queries:
        if (labels.trained[index] if axis == "mirna" else labels.trained[:, index]).any():
            continue
        for label, model in models.items():
            if not (model.new_mirna if axis == "mirna" else model.new_disease):
                raise InputError(
                    f"'{labels.name(axis, index)}' has no pair to train on, and model '{label}' "
                    f"cannot rank for a new {labels.data.nouns.of(axis)}. Choose a model that can."
                )


def _sources(registry: Registry, names: Names | None) -> list[EvidenceSource]:
    offered = {
        source.name.casefold(): source
        for source in registry.one_of_each("evidence")
        if source.confirms
    }
    wanted = list(offered) if names is None else [name.casefold() for name in _listed(names)]
    for name in wanted:
        if name not in offered:
            raise InputError(f"There is no evidence source '{name}'. {suggest(name, offered)}")
    return [source for name, source in offered.items() if name in wanted]
