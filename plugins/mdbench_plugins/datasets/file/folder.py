"""From a folder of data to a suite.

There is one rule: where more than one reading fits, it shows what each file holds, and asks.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations
from pathlib import Path
from typing import Any

from mdbench import AXES, Axis, Data, Description, InputError
from mdbench.names import entity_key
from mdbench.tables import FileTable, are_automatic, mostly_numbers
from mdbench_plugins.datasets.file.file_options import FileOptions
from mdbench_plugins.datasets.file.folder_contents import (
    MOST_LISTED,
    Item,
    items_in,
    listing,
    reason,
)
from mdbench_plugins.datasets.file.folder_similarities import (
    Placed,
    is_numbered,
    place_all,
    recipe_of,
)
from mdbench_plugins.datasets.file.questions import (
    answered,
    asking,
    flags,
    question_lines,
    with_questions,
)

FIRST_MODEL = "rlsmda"
"""It is quick, and it uses the similarities."""
_FOLDS = 5


def describe_folder(options: FileOptions) -> Description:
    """`options` are what the user has said, with the folder as `path`."""
    folder = options.path.resolve()
    items = items_in(folder, options.encoding)
    options = _located(options, folder)
    if options.associations:
        path = _within(Path(options.associations).expanduser().absolute(), folder)
        own = [each for each in items if each.path == path] or [Item(path)]
        candidates = [each for each in own if each.kind == "associations"] or own
    else:
        candidates = [each for each in items if each.kind == "associations"]
    candidates = [each for each in candidates if each.sheet == options.sheet] or candidates
    if len(candidates) != 1:
        raise _which_file(candidates, items, options, folder)
    (chosen,) = candidates
    around = _around(chosen, items)
    try:
        file, data = asking(partial(_with_lists, around), _file_of(chosen, options))
    except InputError as doubt:
        raise InputError(f"{doubt}\nThe folder has:{listing(items, folder)}") from doubt
    placed = place_all(file, data, chosen, around)
    features = _features(data, around)
    entry = file.model_dump(mode="json", exclude_defaults=True) | file.additions.model_dump(
        mode="json", exclude_defaults=True
    )
    if features:
        entry["features"] = {each.title: {**each.source, "of": of} for each, of in features.items()}
    folds = {"name": "kfold", "folds": max(2, min(_FOLDS, len(data.pairs)))}
    suite = {
        "datasets": [{"name": "file", "label": folder.name or "mine", **entry}],
        "similarities": ["leak-free", *recipe_of(placed, folder)],
        "models": [FIRST_MODEL],
        "protocols": ["official" if data.own_split else folds],
    }
    questions = [f"{each.item.shown(folder)}: {each.question}" for each in placed if each.question]
    files = list(_roles(items, folder, chosen, file, placed, features))
    return Description(suite=suite, files=files, questions=questions)


def _within(path: Path, folder: Path) -> Path:
    """A file may be named from within the folder, or from where the user is."""
    here = Path.cwd()
    inside = folder / path.relative_to(here) if path.is_relative_to(here) else path
    return (inside if inside.exists() else path).resolve()


def _located(options: FileOptions, folder: Path) -> FileOptions:
    moved: dict[str, Any] = {}
    for name in options.model_fields_set - {"path"}:
        value = getattr(options, name)
        if isinstance(value, Path):
            moved[name] = _within(value, folder)
        elif hasattr(value, "path"):
            moved[name] = value.model_copy(update={"path": _within(value.path, folder)})
    return answered(options, moved)


def _file_of(item: Item, options: FileOptions) -> FileOptions:
    return answered(options, {"associations": None, **item.source})


def _around(item: Item, items: Sequence[Item]) -> list[Item]:
    """The tables that lie no nearer to other associations than to `item`."""
    rivals = [each for each in items if each.kind == "associations" and each.path != item.path]
    return [
        other
        for other in items
        if not any(other.nearness(rival) > other.nearness(item) for rival in rivals)
    ]


def _which_file(
    candidates: Sequence[Item], items: Sequence[Item], options: FileOptions, folder: Path
) -> InputError:
    lines = []
    for item in candidates[:MOST_LISTED]:
        sheet = {"sheet": item.sheet} if item.sheet else {}
        lines.append(flags({"associations": item.path.relative_to(folder).as_posix(), **sheet}))
        lines += (f"    {line}" for line in _held_by(item, items, options))
    whole = [each for each in candidates if not each.sheet]
    if 1 < len(whole) <= 3 and len({each.is_matrix and each.about for each in whole}) == 1:
        # Only an offer. The names put it in the likeliest order, and the user decides.
        test, *rest = sorted(
            whole, key=lambda each: ("test" not in each.title.lower(), each.path.stat().st_size)
        )
        parts = zip(("associations", "validation_path"), reversed(rest), strict=False)
        split = {name: each.shown(folder) for name, each in (*parts, ("test_path", test))}
        lines += [flags(split), "    if they are the parts of one split"]
    columns = [each for each in items if each.kind == "column" and not each.sheet]
    for left, right in list(permutations(columns, 2))[:MOST_LISTED]:
        if left.size == right.size:
            lines.append(
                flags({"associations": left.shown(folder), "disease_path": right.shown(folder)})
            )
            lines.append("    if the first has each pair's miRNA, and the second its disease")
    if not lines:
        return InputError(
            f"{folder}: no file in it reads as a list of pairs or a 0/1 matrix. Name the folder "
            f"that has the associations.{listing(items, folder)}"
        )
    answers = "".join(f"\n  {line}" for line in lines)
    return InputError(
        f"{folder}: which file holds the known associations? Set `associations`, as in one of "
        f"these:{options.nouns().worded(answers)}\nThe folder has:{listing(items, folder)}"
    )


def _held_by(item: Item, items: Sequence[Item], options: FileOptions) -> list[str]:
    """What a table would give, or all that would then be left to ask."""
    try:
        read = partial(_with_lists, _around(item, items))
        found, questions = with_questions(read, _file_of(item, options))
    except InputError as error:
        return [reason(error, item.path)]
    if questions or not found:
        lines = (line for each in questions for line in question_lines(each))
        return [re.sub(f"^{re.escape(str(item.path))}[:,] ", "", line) for line in lines]
    data = found[1]
    first = f"'{data.mirnas[data.pairs[0, 0]]}' with '{data.diseases[data.pairs[0, 1]]}'"
    return [f"{data.shape[0]:,} x {data.shape[1]:,}, {len(data.pairs):,} pairs, such as {first}"]


def _with_lists(around: Sequence[Item], file: FileOptions) -> tuple[FileOptions, Data]:
    """`file`, with the lists that name its numbered sides, and what it then holds."""
    # Lists whose names show their side come first, since they may settle which way round it is.
    guess, _ = with_questions(type(file).load, file)
    for axis in AXES:
        if not file.name_file(axis) and (guess is None or is_numbered(guess, axis)):
            own = [each for each in around if each.axis == axis and each.names]
            plain = [each for each in own if each.kind == "names"]
            fitting = [each for each in own if own == plain[:1] or _can_name(each, file, axis)]
            # A list that does not fit is given all the same, so that its error stops the reading.
            file = _named_by(fitting or (plain[:1] if guess else []), file, axis)
    data, told = file.load(), file
    for axis in AXES:
        if not file.name_file(axis) and is_numbered(data, axis):
            used = [each.path for each in map(file.name_file, AXES) if each]
            free = [each for each in around if each.kind == "names" and each.axis in (None, axis)]
            fitting = [
                each
                for each in free
                if each.size in (0, len(data.names(axis)))
                and (each.sheet or each.path not in used)
                and not (mostly_numbers(each.names) or are_automatic(each.names))
            ]
            is_doubtful = data.shape[0] == data.shape[1] and not used
            file = _named_by(fitting, file, axis, is_doubtful)
    return file, data if file is told else file.load()


def _can_name(listed: Item, file: FileOptions, axis: Axis) -> bool:
    try:
        with_questions(type(file).load, answered(file, {f"{axis}_names": listed.source}))
    except InputError:
        return False
    return True


def _named_by(
    lists: Sequence[Item], file: FileOptions, axis: Axis, is_doubtful: bool = False
) -> FileOptions:
    """Copies of one list count once, and a plain list stands before a similarity's names."""
    distinct: dict[object, Item] = {}
    for each in sorted(lists, key=lambda each: each.kind != "names"):
        keys = tuple(entity_key(name, file.nouns().of(axis)) for name in each.names)
        distinct.setdefault(keys or each, each)
    sources = [each.source if each.sheet else each.source["path"] for each in distinct.values()]
    answers = [{f"{axis}_names": source} for source in sources]
    if len(answers) > 1 or (answers and is_doubtful):
        files = " or ".join(each.path.name for each in distinct.values())
        problem = f"{files} could list its {file.nouns().of(axis)} names. Set `{axis}_names`."
        raise FileTable(file.path, [], ()).question(problem, answers)
    return answered(file, answers[0]) if answers else file


def _features(data: Data, around: Sequence[Item]) -> dict[Item, Axis]:
    """The tables of numbers whose rows have most of one side's names."""
    found: dict[Item, Axis] = {}
    for axis in AXES:
        key = partial(entity_key, noun=data.nouns.of(axis))
        names = set(map(key, data.names(axis)))
        for each in (each for each in around if each.kind == "features"):
            is_new = each.title not in (other.title for other in found)
            if is_new and 2 * len(names & set(map(key, each.names))) > len(names):
                found[each] = axis
    return found


def _roles(
    items: Sequence[Item],
    folder: Path,
    chosen: Item,
    file: FileOptions,
    placed: Sequence[Placed],
    features: dict[Item, Axis],
) -> Iterator[dict[str, Any]]:
    """A row for each table, with those that are used first."""
    noun, paths = file.nouns().of, {path: part for part, path in file.parts().items() if part}
    roles: dict[Item, tuple[str, str]] = {chosen: ("associations", "")}
    for item in items:
        if item.path in paths:
            roles[item] = paths[item.path].name.lower().replace("_", " "), ""
        elif item.path == file.disease_path:
            roles[item] = "associations", ""
        for axis in AXES:
            listed = file.name_file(axis)
            is_given = listed and (listed.path, listed.sheet) == (item.path, item.sheet)
            is_bundled = not listed and item.path == file.path and item.axis == axis
            if item.kind == "names" and (is_given or is_bundled):
                roles[item] = f"{noun(axis)} names", ""
    for item, axis in features.items():
        roles[item] = f"{noun(axis)} features", "A model gets them once you add `independent: true`"
    for each in placed:
        if each.axis:
            roles[each.item] = f"{noun(each.axis)} similarity", each.verdict
        if each.names:
            roles.setdefault(each.names, ("names of a similarity", ""))
    for item in items:
        hint = {"associations": "See `links`", "features": "See `features`"}.get(item.kind, "")
        roles.setdefault(item, ("not used", hint))
    follows = {each.item: bool(each.follows) for each in placed if each.axis}
    for item, (role, remark) in roles.items():
        detail = ". ".join(filter(None, (item.about, remark)))
        shown = item.shown(folder)
        yield {"file": shown, "role": role, "detail": detail, "follows_pairs": follows.get(item)}
