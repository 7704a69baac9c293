"""Whether two runs put their models to the same test. If not, the cause is raised."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import PureWindowsPath
from typing import Any

from mdbench.core.board import Folds
from mdbench.errors import InputError
from mdbench.results.from_manifest import floors_of
from mdbench.results.results import Results
from mdbench.results.table_columns import PAIRING

Names = tuple[str, str]
"""What messages call the two runs."""

_CAUSES = {
    "data": "they have other names, pairs or papers under the label '{dataset}'",
    "splits": "'{protocol}' cut {dataset} into other splits",
    "candidates": "'{protocol}' ranks the held-out pairs of {dataset} against other candidates",
}
_NOUNS = {"similarities": "recipe", "metrics": "metric", "models": "model"}
_FLOOR_TOLERANCE = 1e-4
"""Another processor's rounding may part two scores that were tied."""
_MODEL_TOLERANCE = 0.002
"""That of a pin."""


def require_same_test(
    one: Results, manifest: Mapping[str, Any], folds: Sequence[Folds], names: Names
) -> None:
    """`manifest` and `folds` are the other run's, which need not have been fitted yet."""
    assert one.board
    for key in ("seed", "seeds"):
        if one.manifest[key] != manifest[key]:
            raise _refusal(names, f"`{key}` is {one.manifest[key]} and {manifest[key]}")
    shared = [
        (own, theirs) for own in folds if (theirs := one.board.folds_of(own.dataset, own.protocol))
    ]
    for own, theirs in shared:
        for part, digest in own.digests.items():
            if theirs.digests.get(part) != digest:
                raise _refusal(names, _CAUSES[part].format(**dict(own)))
    if not shared:
        raise _refusal(names, "no dataset was cut by a protocol of the same label in both")
    for kind, noun in _NOUNS.items():
        own_entries, entries = one.manifest["resolved"][kind], manifest["resolved"][kind]
        if kind != "models" and own_entries.keys().isdisjoint(entries):
            raise _refusal(names, f"they have no {noun} of the same label")
        for label in own_entries.keys() & entries.keys():
            if not _alike(own_entries[label], entries[label]):
                raise _refusal(
                    names, f"each has its own {noun} '{label}'", "Give one of them another label."
                )


def require_same_figures(
    one: Results, other: Results, names: Names, models: Collection[str]
) -> None:
    """Wherever both have a figure of one of `models`."""
    floors, key = floors_of(one.manifest), [*PAIRING, "metric"]
    both = one.table.merge(other.table, on=key, suffixes=("", "_other"))
    for row in both[both["model"].isin(models)].to_dict("records"):
        is_floor, own, theirs = row["model"] in floors, row["mean"], row["mean_other"]
        tolerance = (_FLOOR_TOLERANCE if is_floor else _MODEL_TOLERANCE) * max(1, abs(own))
        if abs(own - theirs) > tolerance:
            cause = (
                f"{'the floor ' * is_floor}{row['model']} has {row['metric']} {own:.4f} and "
                f"{theirs:.4f} on {row['dataset']} under {row['protocol']}"
            )
            remedy = "Run both with one version of mdbench and of the metric."
            raise _refusal(names, cause, remedy if is_floor else "Give one of them another label.")


def _alike(one: Any, other: Any) -> bool:
    """Two labs keep a file in different folders, and a later version may add a parameter."""
    if isinstance(one, Mapping) and isinstance(other, Mapping):
        has_same_tuning = one.get("tune") == other.get("tune")
        return has_same_tuning and all(_alike(one[k], other[k]) for k in one if k in other)
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(_alike, one, other, strict=True))
    if isinstance(one, str) and isinstance(other, str) and PureWindowsPath(one).root:
        return PureWindowsPath(one).name == PureWindowsPath(other).name
    return bool(one == other)


def _refusal(names: Names, cause: str, remedy: str = "") -> InputError:
    remedy = remedy or "Their figures would not compare."
    return InputError(f"Cannot join {names[0]} and {names[1]}: {cause}. {remedy}")
