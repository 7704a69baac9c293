"""The findings on a folder, and the suite that they make."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mdbench.api.folder.associations import Candidate, Options, Reader
from mdbench.api.folder.choice import choose
from mdbench.api.folder.contents import Item, items_in, items_of, listing, sentence
from mdbench.api.folder.similarities import Supplied, supplied_with
from mdbench.api.folder.sizes import is_numbered
from mdbench.core.parts import AXES, Axis
from mdbench.errors import InputError
from mdbench.runner.loading import LoadedDataset
from mdbench.suite.components import Builder

FIRST_MODEL = "rlsmda"
"""It is quick, and it uses the similarities."""
_FOLDS = 5
_TITLES = {"mirna": "miRNA", "disease": "disease"}


@dataclass(frozen=True, eq=False)
class Survey:
    loaded: LoadedDataset
    files: list[dict[str, Any]]
    """Each table's file, its role and what was found of it."""
    questions: list[str]
    suite: dict[str, Any]


def survey(folder: Path, builder: Builder, options: Options) -> Survey:
    """`options` are those of the dataset `file`, and `associations`, which names its file."""
    folder, options = folder.resolve(), dict(options)
    encoding, wanted = options.get("encoding"), options.pop("associations", None)
    for key in ("mirna_names", "disease_names"):
        if key in options:
            options[key] = _located(options[key], folder)
    items = items_in(folder, encoding)
    reader = Reader(builder, folder, options)
    tables = _tables(items, folder, wanted, options)
    candidates = [reader.candidate(item, items) for item in tables]
    chosen, passed_over = candidates[0], dict[Item, str]()
    if len(candidates) > 1 or not wanted:
        chosen, passed_over = choose(candidates, folder)
    if chosen.doubt:
        others = [each for each in items if each is not chosen.item]
        beside = f"\nThe folder also has:{listing(others, folder)}" if others else ""
        raise InputError(f"{chosen.doubt}{beside}") from chosen.doubt
    supplied = supplied_with(chosen, builder, encoding)
    return Survey(
        chosen.dataset,
        _files(items, folder, chosen, supplied, passed_over),
        list(_questions(folder, chosen, supplied)),
        _suite(folder, chosen, supplied),
    )


def _located(given: Any, folder: Path) -> Any:
    """A file that is named from within the folder, or from where the user is."""
    if isinstance(given, dict):
        return {**given, "path": _located(given.get("path", ""), folder)}
    if not isinstance(given, str | Path):
        return given
    path = Path(given).expanduser()
    return (folder / path if (folder / path).exists() else path).resolve().as_posix()


def _tables(items: Sequence[Item], folder: Path, wanted: Any, options: Options) -> list[Item]:
    """The tables that could be the associations."""
    if wanted:
        path = Path(_located(wanted, folder))
        own = [each for each in items if each.path.resolve() == path]
        items = own or list(items_of(path, folder, options.get("encoding")))
    if "sheet" in options:
        items = [each for each in items if each.sheet == str(options["sheet"])] or items
    if found := [each for each in items if each.kind == "associations"]:
        return found
    if wanted:
        return [items[0] if len(items) == 1 else Item(items[0].path)]
    raise InputError(
        f"{folder}: no file in it reads as a list of pairs or a 0/1 matrix. Name the folder that "
        f"has the associations.{listing(items, folder)}"
    )


def _files(
    items: Sequence[Item],
    folder: Path,
    chosen: Candidate,
    supplied: Sequence[Supplied],
    passed_over: dict[Item, str],
) -> list[dict[str, Any]]:
    rows: dict[Item, dict[str, Any]] = {}

    def add(item: Item, role: str, remark: str = "", follows: bool | None = None) -> None:
        detail = ". ".join(filter(None, (item.about, sentence(remark))))
        row = {"file": item.shown(folder), "role": role, "detail": detail, "follows_pairs": follows}
        rows.setdefault(item, row)

    add(chosen.item, "associations")
    for axis, listed in chosen.lists.items():
        if listed.kind == "names":
            add(listed, f"{_TITLES[axis]} names")
    for item in items:
        if axis_given := _given_as_names(item, chosen):
            add(item, f"{_TITLES[axis_given]} names")
    for each in supplied:
        if each.axis:
            add(each.item, f"{_TITLES[each.axis]} similarity", each.verdict, bool(each.follows))
        if each.names:
            add(each.names, "names of a similarity")
    problems = passed_over | {each.item: each.problem for each in supplied}
    for item in items:
        add(item, "not used", problems.get(item, ""))
    return list(rows.values())


def _given_as_names(item: Item, chosen: Candidate) -> Axis | None:
    """The side that a list names without having been looked for: the user's, or a bundle's own."""
    given = chosen.dataset.dataset.files()
    for axis in AXES if item.kind == "names" and item.path in given else ():
        written = chosen.written(axis)
        if any(each.names == written for each in item.lists):
            return axis
    return None


def _questions(folder: Path, chosen: Candidate, supplied: Sequence[Supplied]) -> Iterator[str]:
    data = chosen.data
    for axis in (axis for axis in AXES if is_numbered(data, axis)):
        for each in chosen.around:
            if each.kind == "names" and each.axis == axis and f"{axis}_names" not in chosen.entry:
                yield (
                    f"{each.shown(folder)}: Does it belong to these associations? It is "
                    f"{each.about}, and they have {len(data.names(axis)):,} {_TITLES[axis]}s."
                )
    for part in supplied:
        if part.question:
            yield f"{part.item.shown(folder)}: {part.question}"


def _suite(folder: Path, chosen: Candidate, supplied: Sequence[Supplied]) -> dict[str, Any]:
    recipes: list[Any] = ["leak-free"]
    if any(each.entry for each in supplied):
        sides = {axis: _side([e for e in supplied if e.axis == axis], folder) for axis in AXES}
        recipes.append({"name": "supplied", "all-pairs": True, **sides})
    folds = max(2, min(_FOLDS, len(chosen.data.pairs)))
    return {
        "datasets": [{"name": "file", "label": folder.name or "mine", **chosen.entry}],
        "similarities": recipes,
        "models": [FIRST_MODEL],
        "protocols": [{"name": "kfold", "folds": folds}],
    }


def _side(supplied: Sequence[Supplied], folder: Path) -> list[Any]:
    titles = [each.item.title for each in supplied]
    parts = [
        {"name": "matrix", "label": _label(each.item, titles, folder), **(each.entry or {})}
        for each in supplied
    ]
    return [{"fusion": "mean", "parts": parts}, "gip"] if len(parts) > 1 else [*parts, "gip"]


def _label(item: Item, titles: Sequence[str], folder: Path) -> str:
    is_taken = titles.count(item.title) > 1 or item.title == "gip"
    return item.shown(folder) if is_taken else item.title
