"""Any program, in any environment, as a model."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, JsonValue, ValidationInfo, model_validator

from mdbench import Fitted, MdbenchError, Source, SuitePath, Training
from mdbench_plugins.models.command.exchange import INPUT, OUTPUT, Exchange, Format
from mdbench_plugins.models.command.kept import read_files, read_history
from mdbench_plugins.models.wrapped import OutsideScores, Wrapped

_LITTER = ("__pycache__", ".git")


class Command(Wrapped, OutsideScores):
    """Runs a program that reads the training view from files and writes its scores to one.

    Each fit gets a fresh working folder with `input/`, an empty `output/` and copies of the
    program's files. docs/command.md describes the files.
    """

    name = "command"

    run: tuple[str, ...] = Field(min_length=1)
    """The program and its arguments; no shell reads them. Files named here join `include`."""
    include: tuple[SuitePath, ...] = ()
    """Files and folders to copy into the working folder. They are part of the cache key."""
    format: Format = "csv"
    """The format of the files in both directions."""
    orientation: Literal["mirna-by-disease", "disease-by-mirna"] = "mirna-by-disease"
    """Rows and columns of matrices, and the order of the two indices in pair lists."""
    index_base: Literal[0, 1] = 0
    """The index of the first miRNA and the first disease."""
    returns: Literal["matrix", "pairs"] = "matrix"
    """Whether the program writes a whole matrix, or a row of index, index, score per query."""
    settings: dict[str, JsonValue] = Field(default_factory=dict)
    """The program's own parameters, handed over unchanged. `grid` and `tune` reach them."""
    similarities: bool = True
    """Whether to hand over the recipe's two similarity matrices."""
    parts: bool = False
    """Whether to hand over each of the recipe's parts, too."""
    validation: bool = False
    """Whether to hand over a validation split of the training pairs, with its own similarities."""
    side: tuple[str, ...] = ()
    """The side data that the program needs."""
    cold_start: tuple[Literal["disease", "mirna"], ...] = ()
    """The sides on which it can rank an entity that has no training pair."""
    environment: dict[str, str] = Field(default_factory=dict)
    """Environment variables to set for it."""
    time_limit: float = Field(3600, gt=0)
    """Seconds for one fit, after which the program and all that it started are killed."""

    def methods_phrase(self) -> str:
        words = (Path(word).name if Path(word).is_absolute() else word for word in self.run)
        return f"a separate program, run as {' '.join(words)}"

    @model_validator(mode="before")
    @classmethod
    def _find_files(cls, entry: Any, info: ValidationInfo) -> Any:
        """Include the scripts that `run` names, so that editing one cannot leave a stale cache."""
        if not isinstance(entry, dict):
            return entry
        # Strict validation takes a list for a tuple only straight from JSON.
        entry = {
            key: tuple(item) if isinstance(item, list) else item for key, item in entry.items()
        }
        run, include = entry.get("run"), entry.get("include", ())
        if isinstance(run, str):
            raise ValueError("`run` is a list, such as [python, method.py]: there is no shell")
        if not (run and isinstance(run, tuple) and isinstance(include, tuple)):
            return entry
        folder = (info.context or {}).get("folder", Path.cwd())
        program, *arguments = (str(item) if type(item) in (int, float) else item for item in run)
        if not all(isinstance(item, str | Path) for item in (program, *arguments, *include)):
            return entry
        if os.path.dirname(program):  # noqa: PTH120 (pathlib would drop a leading "./")
            program = (folder / Path(program).expanduser()).absolute()
        included = {INPUT, OUTPUT, *(Path(item).name for item in include)}
        found = {
            argument: path
            for argument in arguments
            if os.path.isfile(path := folder / argument)  # noqa: PTH113 (pathlib raises if long)
            and Path(argument).parts[0] not in included
        }
        arguments = [found[item].name if item in found else str(item) for item in arguments]
        include = tuple(map(str, (*include, *found.values())))
        return {**entry, "run": (str(program), *arguments), "include": include}

    @model_validator(mode="after")
    def _check_files(self) -> Self:
        taken = {INPUT, OUTPUT, ".."}
        for path in self.include:
            if not path.exists():
                raise ValueError(f"`include` names {path}, which does not exist")
            if path.name in taken:
                raise ValueError(f"{path} cannot be copied in: the name '{path.name}' is taken")
            taken.add(path.name)
        return self

    @property
    def new_disease(self) -> bool:  # type: ignore[override]
        return "disease" in self.cold_start

    @property
    def new_mirna(self) -> bool:  # type: ignore[override]
        return "mirna" in self.cold_start

    def method_identity(self) -> object:
        return self.include or self.run

    def inputs(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        uses_recipe = self.similarities or self.parts
        return (("similarities", *self.side) if uses_recipe else self.side), ()

    def files(self) -> Sequence[Path]:
        program = Path(self.run[0])
        return [*self._copies().values(), *([program] if program.is_absolute() else [])]

    def data_files(self) -> Sequence[Path | Source]:
        return [file for file in super().data_files() if file != Path(self.run[0])]

    def fit(self, train: Training) -> Fitted:
        from mdbench_plugins.models.command.process import failure, run_program

        exchange = Exchange(self.format, self.orientation == "disease-by-mirna", self.index_base)
        task = {"seed": train.seed, "device": train.device, "settings": self.settings}
        with _working_folder(keep=train.debug) as folder:
            exchange.write(folder, exchange.arrays(train, self.similarities, self.parts), task)
            if self.validation:
                inner = train.validation()
                arrays = exchange.arrays(inner.train, self.similarities, self.parts)
                exchange.save(folder / INPUT / "validation", arrays | exchange.answers(inner), task)
            for place, source in self._copies().items():
                (folder / place).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(source, folder / place)
            stdout, stderr = run_program(self.run, folder, self.environment, self.time_limit)
            try:
                scores = exchange.read(folder, train, listed=self.returns == "pairs")
                history = read_history(folder / OUTPUT / "history.csv")
                files = read_files(folder / OUTPUT / "files")
            except MdbenchError as error:
                raise failure(str(error), stdout, stderr) from error
        return Fitted(scores, history=history, files=files, output=stdout + stderr)

    def _copies(self) -> dict[Path, Path]:
        """Each included file, by its place in the working folder."""
        return {
            place: file
            for path in self.include
            for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
            if file.is_file()
            and set((place := file.relative_to(path.parent)).parts).isdisjoint(_LITTER)
        }


@contextmanager
def _working_folder(keep: bool) -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix="mdbench-"))
    if keep:
        print(f"The program's working folder is kept: {folder}", file=sys.stderr)
    try:
        yield folder
    finally:
        if not keep:
            shutil.rmtree(folder, ignore_errors=True)
