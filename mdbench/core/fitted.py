"""A fitted model: its scores, and whatever else it chose to keep."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

import numpy as np

from mdbench.core.archive import bytes_array, json_array, json_of, pack, under, unpack
from mdbench.core.arrays import Array, Floats
from mdbench.core.atomic import write_atomically
from mdbench.errors import InputError, MdbenchError

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import ArrayLike

FORMAT = 1
_TOLD = ("mirnas", "diseases", "steps", "output", "about")


class Fitted:
    """What a fit leaves. A model gives the first four arguments, and mdbench fills in the rest."""

    matrix: Floats
    """The scores as a miRNAs x diseases array. Higher means likelier."""
    factors: dict[str, Array]
    """Arrays by name. "mirna" and "disease" have a row for each entity of that side."""
    steps: list[dict[str, float]]
    """A row of figures for each step of training, such as `{"epoch": 1, "loss": 0.69}`."""
    files: dict[str, bytes]
    """The content of files that the model kept, such as its weights, by relative name."""
    output: str
    """What the model printed."""
    mirnas: tuple[str, ...] = ()
    """The name of each row."""
    diseases: tuple[str, ...] = ()
    """The name of each column."""
    about: dict[str, Any]
    """How it was made: the model and its parameters, those that were `tuned`, and the seed."""

    def __init__(
        self,
        scores: ArrayLike,
        factors: Mapping[str, ArrayLike] | None = None,
        history: Iterable[Mapping[str, float]] = (),
        files: Mapping[str, bytes] | None = None,
        output: str = "",
    ) -> None:
        self.matrix = np.asarray(scores)
        if self.matrix.dtype.kind not in "fiub":
            raise MdbenchError(
                f"The model returned {type(scores).__name__}, not a matrix of numbers."
            )
        if self.matrix.dtype not in (np.float32, np.float64):
            self.matrix = self.matrix.astype(np.float64)
        self.factors = {name: _factor(name, each) for name, each in (factors or {}).items()}
        self.steps = [{name: _number(each) for name, each in row.items()} for row in history]
        self.files = {name: checked_file(name, each) for name, each in (files or {}).items()}
        self.output, self.about = output, {}

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The scores as a table, with a row for each miRNA and a column for each disease."""
        import pandas as pd

        table = pd.DataFrame(self.matrix, list(self.mirnas) or None, list(self.diseases) or None)
        return table.rename_axis(index="mirna", columns="disease")

    @property
    def history(self) -> pd.DataFrame:
        """`steps` as a table."""
        import pandas as pd

        return pd.DataFrame(self.steps)

    def save(self, path: Path | str) -> None:
        """Write one file in NumPy's .npz format, with no pickle."""
        if Path(path).is_file() and "about" not in (unpack(Path(path)) or {}):
            raise InputError(f"{path} exists and is not a saved fit. Choose another name.")
        try:
            write_atomically(Path(path), pack(self.arrays()))
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}. Choose another path.") from error

    @classmethod
    def open(cls, path: Path | str) -> Fitted:
        """Read a saved fit. No plugin and no data is needed, and no code is run."""
        try:
            return cls.from_arrays(unpack(Path(path)) or {})
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except MdbenchError, KeyError, TypeError, ValueError:
            problem = "it is damaged, or no saved fit" if Path(path).exists() else "no such file"
            raise InputError(f"{path}: {problem}. Name a file that `Fitted.save` wrote.") from None

    def arrays(self) -> dict[str, Array]:
        return {
            "about": json_array({"format": FORMAT} | {name: getattr(self, name) for name in _TOLD}),
            "scores": self.matrix,
            **{f"factors/{name}": array for name, array in self.factors.items()},
            **{f"files/{name}": bytes_array(content) for name, content in self.files.items()},
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Fitted:
        told = json_of(arrays["about"])
        if told["format"] > FORMAT:
            raise InputError(
                f"it has format {told['format']}, and this mdbench reads {FORMAT}. Upgrade mdbench."
            )
        files = {name: array.tobytes() for name, array in under("files/", arrays).items()}
        factors = under("factors/", arrays)
        fitted = cls(arrays["scores"], factors, told["steps"], files, told["output"])
        fitted.mirnas, fitted.diseases = tuple(told["mirnas"]), tuple(told["diseases"])
        fitted.about = told["about"]
        return fitted

    def __repr__(self) -> str:
        model = self.about.get("model", {}).get("name", "model")
        shape = " x ".join(map(str, self.matrix.shape))
        kept = {"factors": list(self.factors), "steps": len(self.steps), "files": list(self.files)}
        listed = "".join(f", {name} {value}" for name, value in kept.items() if value)
        return f"<Fitted {model}: {shape} scores{listed}>"

    def _repr_html_(self) -> str:
        from html import escape

        return f"<p>{escape(repr(self))}</p>{self.scores.to_html(max_rows=10, max_cols=10)}"


def _factor(name: str, values: ArrayLike) -> Array:
    array = np.asarray(values)
    if array.dtype.kind not in "fiubU":
        raise MdbenchError(f"The factor '{name}' is not an array of numbers or text.")
    return array


def _number(value: Any) -> float:
    return int(value) if isinstance(value, int | np.integer) else float(value)


def checked_files(made: object) -> dict[str, bytes]:
    """What an analysis or a report returned, if it is files that can be written."""
    if not isinstance(made, Mapping):
        raise MdbenchError(f"It returned {type(made).__name__}, not bytes by file name.")
    return {str(PurePosixPath(name)): checked_file(name, made[name]) for name in made}


def checked_file(name: str, content: bytes) -> bytes:
    """`content`, if it can be written under `name` without leaving a folder."""
    path = PurePosixPath(name)
    if not path.parts or path.is_absolute() or ".." in path.parts or set(name) & set("\\:\0"):
        raise MdbenchError(f"'{name}' would lie outside its folder. Use a plain relative name.")
    if not isinstance(content, bytes):
        raise MdbenchError(f"The file '{name}' is {type(content).__name__}, not bytes.")
    return content
