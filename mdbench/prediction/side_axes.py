"""What the dimensions of side data run over, for datasets that add or drop names."""

from mdbench.core.parts import Axis
from mdbench.errors import InputError
from mdbench.runner.loading import LoadedDataset


def side_axes(loaded: LoadedDataset, name: str) -> tuple[Axis | None, ...]:
    axes = loaded.available[name].axes_of(loaded.side(name), loaded.data)
    if axes is None:
        raise InputError(
            f"{loaded.dataset.default_label} has as many miRNAs as diseases, so which of them its "
            f"side data '{name}' describes cannot be told. Give its `Side` `axes`, such as "
            "('disease', 'disease')."
        )
    return axes
