"""The files through which a program receives a training view and returns its scores."""

import json
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from mdbench import Array, Axis, Floats, MdbenchError, Training, Validation, mask_of

Format = Literal["csv", "npy", "mat"]
INPUT, OUTPUT = "input", "output"


@dataclass(frozen=True)
class Exchange:
    """The conventions of one program."""

    format: Format
    transposed: bool
    index_base: int

    def arrays(self, train: Training, similarities: bool, parts: bool = False) -> dict[str, Array]:
        """All that the program is handed. Pair lists are sorted, so their order says nothing."""
        arrays = {
            "mirnas": np.array(train.mirnas),
            "diseases": np.array(train.diseases),
            "associations": self._oriented(train.known).astype(np.int64),
            "negatives": self._oriented(train.negatives).astype(np.int64),
            "pairs": np.argwhere(self._oriented(train.known)) + self.index_base,
            "queries": np.argwhere(self._oriented(train.queries)) + self.index_base,
        }
        if (reports := train.reports) is not None:
            ends = reports[:, :0:-1] if self.transposed else reports[:, 1:]
            arrays["reports"] = np.column_stack([reports[:, 0], ends]) + self.index_base
        if similarities:
            arrays["mirna_similarity"] = train.mirna_similarity
            arrays["disease_similarity"] = train.disease_similarity
        if parts:
            arrays |= _parts(train, "mirna") | _parts(train, "disease")
        for name, values in train.side.items():
            plain = values.astype(str) if values.dtype == object else values
            if hasattr(values, "tocoo"):
                links = train.links(name).tocoo()
                plain = np.column_stack(
                    [np.column_stack(links.coords) + self.index_base, links.data]
                )
            arrays[f"side_{_variable(name)}"] = plain
        return arrays

    def answers(self, validation: Validation) -> dict[str, Array]:
        """The pairs that a validation split holds out, and those they are ranked against."""
        held_out = mask_of(validation.test, validation.train.shape)
        return {
            "held_out": np.argwhere(self._oriented(held_out)) + self.index_base,
            "candidates": self._oriented(validation.candidates).astype(np.int64),
        }

    def write(self, folder: Path, arrays: Mapping[str, Array], task: Mapping[str, Any]) -> None:
        (folder / OUTPUT).mkdir()
        self.save(folder / INPUT, arrays, task)

    def save(self, inputs: Path, arrays: Mapping[str, Array], task: Mapping[str, Any]) -> None:
        inputs.mkdir()
        (inputs / "task.json").write_text(json.dumps(task), encoding="utf-8")
        if self.format == "mat":
            from scipy.io import savemat

            variables = _for_matlab({**arrays, **task})
            savemat(inputs / "data.mat", variables, long_field_names=True, oned_as="column")
        elif self.format == "npy":
            for name, values in arrays.items():
                np.save(inputs / f"{name}.npy", values, allow_pickle=False)
        else:
            import pandas as pd

            for name, values in arrays.items():
                table = pd.DataFrame(values)
                table.to_csv(inputs / f"{name}.csv", header=False, index=False, na_rep="NaN")

    def read(self, folder: Path, train: Training, listed: bool) -> Floats:
        """The program's scores as a miRNAs x diseases matrix."""
        name = f"{OUTPUT}/scores.{self.format}"
        if not (folder / name).is_file():
            raise MdbenchError(f"The program did not write {name} in its working folder.")
        try:
            values = self._numbers(folder / name)
        except Exception as error:  # Each reader has errors of its own for a damaged file.
            raise MdbenchError(f"{name} must hold {_CONTENT[self.format]}: {error}") from error
        queries = self._oriented(train.queries)
        try:
            scores = self._from_list(values, queries) if listed else _from_matrix(values, queries)
        except ValueError as error:
            raise MdbenchError(f"{name} {error}") from error
        if not np.isfinite(scores[queries]).all():
            raise MdbenchError(f"{name} gives NaN or infinity for a pair of `queries`.")
        floor = scores[queries].min(initial=0.0)
        return np.ascontiguousarray(self._oriented(np.where(np.isfinite(scores), scores, floor)))

    def _oriented(self, matrix: Array) -> Array:
        return matrix.T if self.transposed else matrix

    def _numbers(self, path: Path) -> Floats:
        if self.format == "mat":
            from scipy.io import loadmat

            values = loadmat(path, variable_names=["scores"])["scores"]
        elif self.format == "npy":
            values = np.load(path, allow_pickle=False)
        else:
            with warnings.catch_warnings(action="error"):
                values = np.loadtxt(path, delimiter=",", ndmin=2, encoding="utf-8-sig")
        return np.asarray(values).astype(np.float64, casting="same_kind")

    def _from_list(self, rows: Floats, queries: Array) -> Floats:
        if rows.ndim != 2 or rows.shape[1] != 3:
            raise ValueError(
                f"has shape {rows.shape}, but `returns: pairs` means three columns: "
                "two indices as in `queries`, and a score."
            )
        indices = rows[:, :2] - self.index_base
        valid = (indices == np.floor(indices)) & (indices >= 0) & (indices < queries.shape)
        if not valid.all():
            raise ValueError(
                f"row {np.argmin(valid.all(axis=1)) + 1} is outside the {queries.shape} matrix. "
                "Check `index_base` and `orientation`."
            )
        pairs = indices.astype(np.int64)
        covered = mask_of(pairs, queries.shape)
        if covered.sum() < len(pairs):
            raise ValueError("lists a pair twice. Give each pair one score.")
        if len(missing := np.argwhere(queries & ~covered) + self.index_base):
            raise ValueError(
                f"lacks {len(missing):,} pairs of `queries`, first {missing[0].tolist()}. "
                "Score every one, and check `index_base` and `orientation`."
            )
        scores = np.full(queries.shape, np.nan)
        scores[pairs[:, 0], pairs[:, 1]] = rows[:, 2]
        return scores


_CONTENT = {
    "csv": "comma-separated numbers, with no header and no row names",
    "npy": "an array of real numbers",
    "mat": "a full, real matrix called `scores`, saved with -v7",
}


def _variable(name: str) -> str:
    """`name` as MATLAB and every file system will take it."""
    return re.sub("[^A-Za-z0-9]", "_", name)


def _parts(train: Training, axis: Axis) -> dict[str, Array]:
    similarities = train.similarities(axis)
    parts = {_variable(label): part for label, part in similarities.parts.items()}
    if len(set(map(str.lower, parts))) < len(similarities.parts):
        raise MdbenchError(
            f"The {axis} parts {list(similarities.parts)} would share a file. "
            "Give them labels that differ in a letter or digit."
        )
    return {
        f"{axis}_primary": similarities.primary,
        **{f"{axis}_part_{name}": part.values for name, part in parts.items()},
        **{f"{axis}_defined_{name}": part.defined.astype(np.int8) for name, part in parts.items()},
    }


def _from_matrix(values: Floats, queries: Array) -> Floats:
    if values.shape != queries.shape:
        raise ValueError(
            f"has shape {values.shape}, not {queries.shape} as `associations` has. "
            "Check `orientation` and `returns`."
        )
    return values


def _for_matlab(value: Any) -> Any:
    """Numbers as doubles, since MATLAB's integer arithmetic rounds, and texts as cell arrays."""
    if isinstance(value, Mapping):
        return {name: _for_matlab(item) for name, item in value.items()}
    if isinstance(value, str):
        return value
    if isinstance(value, list) and not all(isinstance(item, int | float) for item in value):
        cells = np.empty(len(value), dtype=object)
        cells[:] = [_for_matlab(item) for item in value]
        return cells
    array = np.asarray([] if value is None else value)
    return array.astype(object if array.dtype.kind == "U" else np.float64)
