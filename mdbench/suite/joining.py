"""What a suite takes from the board or the results that it joins."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mdbench.core.board import Board, board_in
from mdbench.core.stored_results import STORED, reading, results_in
from mdbench.errors import InputError, suggest
from mdbench.suite.components import Builder, Entry
from mdbench.suite.problems import Mistake, at, validated
from mdbench.suite.recipes import as_entry
from mdbench.suite.schema import JoinSection, SuiteSection

SHIPPED = Path(__file__).parents[1] / "boards"


@dataclass(frozen=True)
class FinishedRun:
    """A results folder, read for joining."""

    folder: Path
    stored: dict[str, Any]
    board: Board

    @classmethod
    def open(cls, name: str | Path, beside: Path) -> FinishedRun:
        """A shipped board by its name, or else a folder, whose path starts at `beside`."""
        folder = folder_of(name, beside)
        stored = results_in(folder)
        with reading(folder / STORED):
            return cls(folder, stored, board_in(folder, stored.get("measured_in", 1)))

    @property
    def manifest(self) -> dict[str, Any]:
        return dict(self.stored["manifest"])


def folder_of(name: str | Path, beside: Path) -> Path:
    shipped = [each.name for each in SHIPPED.glob("*")]
    folder = SHIPPED / name if name in shipped else beside / Path(name).expanduser()
    if not folder.is_dir():
        raise InputError(
            f"'{name}' is neither a folder nor a shipped board. {suggest(str(name), shipped)}"
        )
    return folder


@dataclass(frozen=True)
class Join:
    run: FinishedRun
    models: Sequence[str]
    """The labels of those to take."""
    stored_protocols: frozenset[str] = frozenset()
    """Those that the suite takes as they are, and so with their stored folds."""

    def section(self, given: SuiteSection) -> SuiteSection:
        """`given`, with the board's seeds and with its labels where the suite lists none."""
        manifest = self.run.manifest
        taken = {key: manifest[key] for key in ("seed", "seeds")}
        for key, value in taken.items():
            if key in given.model_fields_set and getattr(given, key) != value:
                raise Mistake(f"The joined results have `{key}: {value}`. Remove yours.", key)
        for plural in ("datasets", "similarities", "protocols", "metrics"):
            if plural not in given.model_fields_set:
                taken[plural] = list(manifest["resolved"][plural])
        return validated(SuiteSection, given.model_dump(exclude_unset=True) | taken, "the board")

    def built(
        self,
        plural: str,
        entries: Sequence[Entry],
        build: Callable[[Builder, Sequence[Entry]], dict[str, Any]],
        builder: Builder,
    ) -> dict[str, Any]:
        """A bare label stands for the board's entry. Any other entry must have such a label."""
        theirs, built = self.run.manifest["resolved"][plural], dict[str, Any]()
        for index, entry in enumerate(entries):
            with at(index):
                if isinstance(entry, str) and entry in theirs:
                    built |= _as_on_board(plural, entry, theirs[entry], build, builder)
                else:
                    built |= build(builder, [entry])
                if stray := next((label for label in built if label not in theirs), None):
                    raise Mistake(
                        f"The joined results have no '{stray}' among their {plural}. "
                        f"{suggest(stray, theirs)}"
                    )
        return built


def _as_on_board(
    plural: str,
    label: str,
    entry: Mapping[str, Any],
    build: Callable[[Builder, Sequence[Entry]], dict[str, Any]],
    builder: Builder,
) -> dict[str, Any]:
    try:
        written = as_entry(entry) if plural == "similarities" else {**entry, "label": label}
        return build(replace(builder, follows_paths=False), [written])
    except InputError as error:
        raise Mistake(
            f"'{label}' cannot be taken from the joined results: {error} Declare it among your "
            f"own `{plural}`, under that label."
        ) from None


def read_join(section: SuiteSection, beside: Path) -> Join:
    entry = {"name": str(section.join)} if isinstance(section.join, str | Path) else section.join
    chosen = validated(JoinSection, entry, "`join`")
    run = FinishedRun.open(chosen.name, beside)
    with reading(run.folder / STORED):
        protocols, table = (
            list(run.manifest["resolved"]["protocols"]),
            run.stored["tables"]["table"],
        )
        # A grid is chosen whole, by its label.
        entries = {m: grid or m for m, grid in zip(table["model"], table["grid"], strict=True)}
    for label in chosen.models or ():
        if label not in entries.values():
            hint = suggest(label, dict.fromkeys(entries.values()))
            raise Mistake(f"The joined results have no model '{label}'. {hint}", "models")
    models = [model for model in entries if entries[model] in (chosen.models or entries.values())]
    listed = section.protocols if "protocols" in section.model_fields_set else protocols
    return Join(run, models, frozenset(each for each in listed if isinstance(each, str)))
