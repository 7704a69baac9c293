"""From a question to a prediction."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from mdbench.core.analysis import Analysis, Evidence
from mdbench.core.dataset import Data, Dataset
from mdbench.core.model import Model
from mdbench.core.similarity import Axis
from mdbench.errors import InputError, suggest
from mdbench.host.registry import Registry
from mdbench.prediction.fitting import fit
from mdbench.prediction.labels import Labels
from mdbench.prediction.names import NOUNS, entities
from mdbench.prediction.new_diseases import WithNewDiseases
from mdbench.prediction.notes import dataset_notes, evidence_notes, new_disease_notes
from mdbench.prediction.ranking import Ranking
from mdbench.prediction.result import SUMMARY_COLUMNS, Prediction, writer_for
from mdbench.runner.loading import LoadedDataset
from mdbench.suite.components import Builder, Entry
from mdbench.suite.read import FLOOR
from mdbench.suite.recipes import build_recipe

Names = str | Sequence[str]


def predict(
    dataset: Entry | Path = "hmdd2",
    model: Entry | Sequence[Entry] = "mdstack",
    disease: Names = (),
    **options: Any,
) -> pd.DataFrame:
    """The top candidates, a row each. The options are those of `rank_candidates`.

    The counts beside degree and chance are in `attrs["summary"]`, and caveats in `attrs["notes"]`.
    """
    found = rank_candidates(dataset, model, disease, **options)
    table = found.candidates
    table.attrs = {"summary": found.summary.to_dict("records"), "notes": found.notes}
    return table


def rank_candidates(
    dataset: Entry | Path = "hmdd2",
    model: Entry | Sequence[Entry] = "mdstack",
    disease: Names = (),
    *,
    mirna: Names = (),
    new_disease: Names = (),
    top: int = 20,
    include_known: bool = False,
    hide_disease: Names = (),
    hide_mirna: Names = (),
    sources: Names | None = None,
    similarity: str = "leak-free",
    seed: int = 0,
    out: Path | str | None = None,
    plugins: Iterable[Path | str] = (),
) -> Prediction:
    """Rank miRNAs for each `disease` and `new_disease`, and diseases for each `mirna`.

    Several models give a consensus. Hidden names lose their pairs before anything is computed.
    `sources` narrows the evidence, and `()` leaves it out. `out` is a .csv, .xlsx or .html file.
    """
    if not (disease or mirna or new_disease):
        raise InputError("There is nothing to rank for. Give a --disease or a --mirna.")
    if top < 1:
        raise InputError(f"--top is {top}. Ask for 1 candidate or more.")
    builder = Builder(Registry(plugins), Path.cwd())
    models: dict[str, Model] = builder.labelled("model", _listed(model))
    if not models:
        raise InputError("There is no model to rank with. Give a --model.")
    recipe = build_recipe(builder, similarity)
    given: Dataset = builder.build("dataset", _dataset_entry(dataset, builder))
    if out is not None:
        _check_out(Path(out), given)
    analyses: list[Any] = list(builder.registry.classes("analysis").values())
    loaded = LoadedDataset(_with_new(given, _listed(new_disease), analyses))
    labels = Labels(loaded.data, given.default_label, _listed(hide_mirna), _listed(hide_disease))
    asked: dict[Axis, list[int]] = {
        "disease": labels.find([*_listed(disease), *_listed(new_disease)], "disease"),
        "mirna": labels.find(_listed(mirna), "mirna"),
    }
    queries = [(axis, index) for axis, indices in asked.items() for index in indices]
    _check_cold(models, labels, queries)
    evidence = _evidence(analyses, given, loaded.data, sources)
    readable = [labels.gather(each) for each in evidence if not each.problem]

    training = labels.training_pairs, similarity, seed
    scores = {label: fit(loaded.dataset, each, *training) for label, each in models.items()}
    degree = fit(loaded.dataset, builder.build("model", FLOOR), *training)
    rankings = [Ranking(labels, *query, scores, readable, include_known) for query in queries]
    counts = [row for each in rankings for row in each.counts(top, degree)]
    ranker = "the consensus of " * (len(models) > 1) + " and ".join(models)
    found = Prediction(
        title=f"Candidates from {ranker} on {labels.place}",
        candidates=_stacked([each.top(top) for each in rankings]),
        summary=pd.DataFrame(counts, columns=SUMMARY_COLUMNS),
        withheld=_stacked([each.withheld() for each in rankings]),
        sources=tuple(each.source for each in readable),
        notes=(
            *dataset_notes(given, labels, recipe, seed),
            *new_disease_notes(loaded),
            *evidence_notes(evidence, labels, asked["disease"]),
        ),
    )
    if out is not None:
        found.save(Path(out))
    return found


def _listed(items: object) -> list[Any]:
    return list(items) if isinstance(items, list | tuple) else [items]


def _stacked(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat([each for each in tables if len(each)] or tables[:1], ignore_index=True)


def _dataset_entry(dataset: Entry | Path, builder: Builder) -> Entry:
    if isinstance(dataset, str) and dataset.casefold() not in builder.registry.classes("dataset"):
        path = Path(dataset)
        if path.suffix[1:2].isalpha() or len(path.parts) > 1 or path.is_file():
            dataset = path
    return {"name": "file", "path": dataset} if isinstance(dataset, Path) else dataset


def _check_out(out: Path, dataset: Dataset) -> None:
    writer_for(out)
    inputs = [*dataset.files(), *(f for side in dataset.side_data().values() for f in side.files)]
    if out.resolve() in (file.resolve() for file in inputs if isinstance(file, Path)):
        raise InputError(f"{out} is a file of the dataset. Choose another --out.")


def _with_new(dataset: Dataset, typed: list[str], analyses: Sequence[type[Analysis]]) -> Dataset:
    if not typed:
        return dataset
    data = LoadedDataset(dataset).data
    for name in typed:
        if found := entities(name, data, "disease"):
            raise InputError(
                f"{dataset.default_label} has '{data.diseases[found[0]]}' already. Ask for it with "
                "--disease, and add --hide-disease to treat it as new."
            )
    by_name = {
        name: side for each in analyses for name, side in each.disease_side_data(dataset).items()
    }
    diseases = tuple(dict.fromkeys(name.strip() for name in typed))
    return WithNewDiseases(dataset=dataset, diseases=diseases, by_name=by_name)


def _check_cold(
    models: Mapping[str, Model], labels: Labels, queries: Sequence[tuple[Axis, int]]
) -> None:
    for axis, index in queries:
        if (labels.trained[index] if axis == "mirna" else labels.trained[:, index]).any():
            continue
        for label, model in models.items():
            if not (model.new_mirna if axis == "mirna" else model.new_disease):
                raise InputError(
                    f"'{labels.name(axis, index)}' has no pair to train on, and model '{label}' "
                    f"cannot rank for such a {NOUNS[axis]}. Choose a model that can."
                )


def _evidence(
    analyses: Sequence[type[Analysis]], dataset: Dataset, data: Data, sources: Names | None
) -> list[Evidence]:
    wanted = None if sources is None else [name.casefold() for name in _listed(sources)]
    if wanted == []:
        return []
    found = {
        each.source.casefold(): each
        for analysis in analyses
        for each in analysis.evidence(dataset, data)
    }
    for name in wanted or ():
        if name not in found:
            raise InputError(
                f"There is no evidence source '{name}' for {dataset.default_label}. "
                f"{suggest(name, found)}"
            )
    return [each for name, each in found.items() if wanted is None or name in wanted]
