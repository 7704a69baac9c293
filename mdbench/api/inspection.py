"""Counts, density, degrees and name coverage."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mdbench.core.dataset import Data, NameNote
from mdbench.core.nouns import Nouns
from mdbench.core.parts import AXES
from mdbench.core.twins import have_twins
from mdbench.errors import InputError, MdbenchError, suggest
from mdbench.host.registry import Registry
from mdbench.runner.loading import LoadedDataset
from mdbench.suite.components import Builder, Entry, take_label
from mdbench.tables import is_mirna

FILE_DATASET = "file"


@dataclass(frozen=True, eq=False)
class Inspection:
    summary: dict[str, Any]
    """What `mdbench inspect --json` prints."""
    degrees: pd.DataFrame
    """The known pairs of each name: axis, name, degree."""
    notes: pd.DataFrame
    """What loading did to each name, or found of it: axis, action, name, detail."""
    suite: dict[str, Any] | None = None
    """For a folder, a suite that `mdbench.run` takes."""


def inspect(
    source: Entry | Path,
    plugins: Iterable[Path | str] = (),
    coverage: bool = False,
    **options: object,
) -> Inspection:
    """Describe a dataset, a file or a folder. `options` are its parameters, as in a suite.

    With `coverage`, side data is read too, to count the names that it covers. For a folder,
    `associations` names the file that holds them, where that cannot be told.
    """
    builder = Builder(Registry(plugins), Path.cwd())
    dataset = builder.build("dataset", _entry(source, builder.registry, coverage, options))
    description = dataset.describe()
    if description.suite:
        dataset = builder.build("dataset", take_label(description.suite["datasets"][0])[0])
    found = _described(LoadedDataset(dataset), coverage)
    understood = dataset.describe().understood if description.suite else description.understood
    summary = found.summary | {"understood": list(understood)}
    if isinstance(source, str) and Path(source).is_dir() and not description.suite:
        remark = f"This is the built-in dataset. For the folder here, write ./{source}"
        summary["understood"].append(remark)
    if not description.suite:
        return replace(found, summary=summary)
    suite = dict(description.suite)
    summary |= {"files": description.files, "questions": description.questions, "suite": suite}
    return replace(found, summary=summary, suite=suite)


def _is_dataset_name(source: str | Path, registry: Registry) -> bool:
    names = map(str.casefold, registry.classes("dataset"))
    return isinstance(source, str) and source.casefold() in names


def _described(loaded: LoadedDataset, coverage: bool) -> Inspection:
    data = loaded.data
    notes = [*data.notes, *_twin_notes(data)]
    degrees = _degrees(data)
    summary = {
        "mirnas": len(data.mirnas),
        "diseases": len(data.diseases),
        "associations": len(data.pairs),
        "density": len(data.pairs) / data.known.size,
        "entities": list(data.nouns),
        "own_split": _split_sizes(data),
        "degrees": {axis: _spread(degrees[degrees["axis"] == axis]) for axis in AXES},
        "mirna_like_names": sum(map(is_mirna, data.mirnas)),
        "evidence": sorted(data.evidence.keys() - {"pair"}),
        "notes": _counted(notes, data.nouns),
        "side_data": {
            name: _coverage(loaded, name) if coverage or name in loaded.from_user else None
            for name in sorted(loaded.available)
            if not name.startswith("listed-")
        },
    }
    return Inspection(summary, degrees, pd.DataFrame(notes, columns=NameNote._fields))


def _entry(
    source: Entry | Path, registry: Registry, side: bool, options: dict[str, object]
) -> Entry:
    if not isinstance(source, str | Path):
        if options:
            raise InputError("Give the parameters within the entry, or give the dataset by name.")
        return source
    if _is_dataset_name(source, registry):
        return {"name": source, **options}
    if isinstance(source, str) and not Path(source).expanduser().exists():
        is_path = Path(source).suffix[1:].isalpha()  # hmdd3.2-788x374 has no file suffix.
        remedy = "Check the path." if is_path else suggest(source, registry.classes("dataset"))
        raise InputError(f"{source}: there is no such file, folder or dataset. {remedy}")
    return {"name": FILE_DATASET, "path": source, **({"side": True} if side else {}), **options}


def _degrees(data: Data) -> pd.DataFrame:
    names = [*data.mirnas, *data.diseases]
    degrees = np.concatenate([data.degrees(axis) for axis in AXES])
    return pd.DataFrame({"axis": np.repeat(AXES, data.shape), "name": names, "degree": degrees})


def _spread(side: pd.DataFrame) -> dict[str, Any]:
    degree = side["degree"]
    largest = side.sort_values(["degree", "name"], ascending=[False, True]).head(5)
    return {
        "min": int(degree.min()),
        "median": float(degree.median()),
        "max": int(degree.max()),
        "with_none": int((degree == 0).sum()),
        "with_one": int((degree == 1).sum()),
        "largest": dict(zip(largest["name"], largest["degree"].tolist(), strict=True)),
    }


def _twin_notes(data: Data) -> Iterator[NameNote]:
    for axis in AXES:
        names = data.names(axis)
        for index, first in enumerate(data.groups(axis).tolist()):
            if first != index:
                yield NameNote(axis, "grouped", names[index], names[first])
    if twins := np.count_nonzero(have_twins(data.pairs, data.mirna_groups, data.disease_groups)):
        yield NameNote("pair", "grouped", f"{twins:,} pairs are also listed under another name")


def _counted(notes: Iterable[NameNote], nouns: Nouns) -> list[str]:
    """Notes on pairs are counts already. Those on names are counted here."""
    lines, counts = [], Counter[str]()
    for note in notes:
        if note.axis == "pair":
            detail = f" ({note.detail})" if note.detail else ""
            lines.append(f"{note.action}: {note.name}{detail}")
        else:
            counts[f"{nouns.of(note.axis)} names {note.action}"] += 1
    return [*lines, *(f"{kind}: {count:,}" for kind, count in counts.items())]


def _split_sizes(data: Data) -> dict[str, int]:
    if not data.own_split:
        return {}
    held_out = {name: each for name, each in data.own_split._asdict().items() if each}
    sizes = {name: len(each.pairs) for name, each in reversed(held_out.items())}
    negatives = {f"{name} negatives": len(each.negatives) for name, each in held_out.items()}
    training = len(data.pairs) - sum(sizes.values())
    return {"training": training, **sizes, **{name: n for name, n in negatives.items() if n}}


def _coverage(loaded: LoadedDataset, name: str) -> dict[str, Any]:
    try:
        covered = loaded.coverage(name)
    except MdbenchError as reason:
        if name in loaded.from_user:
            raise
        return {"unavailable": str(reason)}
    for axis, count in covered.items():
        return {"covered": count, "of": len(loaded.data.names(axis))}
    return {"unavailable": "it has no row for each name"}
