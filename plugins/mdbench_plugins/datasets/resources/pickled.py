"""Reading a pickled NumPy file without running what it names."""

import pickle
from pathlib import Path
from typing import Any

import numpy as np

from mdbench import InputError

# NumPy has moved these two functions between private modules, so its own objects say where.
_ALLOWED = {
    ("numpy.core.multiarray", "_reconstruct"): np.empty(0).__reduce__()[0],
    ("numpy.core.multiarray", "scalar"): np.int64(0).__reduce__()[0],
    ("numpy", "ndarray"): np.ndarray,
    ("numpy", "dtype"): np.dtype,
}


class _ArraysOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        key = module.replace("numpy._core.", "numpy.core."), name
        if key not in _ALLOWED:
            raise pickle.UnpicklingError(f"it asks for {module}.{name}, which is not allowed")
        return _ALLOWED[key]


def read_pickled(path: Path) -> Any:
    """The object that `numpy.save` wrote. Give it only a file whose checksum has passed."""
    with path.open("rb") as file:
        try:
            np.lib.format.read_magic(file)
            np.lib.format.read_array_header_1_0(file)
            return _ArraysOnly(file).load().item()
        except pickle.UnpicklingError as error:
            raise InputError(f"{path}: {error}. Replace it with the published file.") from error
