"""How many workers fit in memory."""

from collections.abc import Iterable, Mapping

from mdbench.core.settings import number_from_environment
from mdbench.errors import InputError
from mdbench.runner.free_memory import free_memory
from mdbench.runner.jobs import Setup
from mdbench.runner.view import Shipment

_GB = 1e9
_INTERPRETER = 200_000_000


def estimate(setup: Setup, shipment: Shipment) -> int:
    """Roughly the most bytes that a worker holds during one of these fits."""
    mirnas, diseases = shipment.data.shape
    # The associations, their masks, and the sorted copies of the scores.
    total = _INTERPRETER + 30 * mirnas * diseases
    total += sum(values.nbytes for values in shipment.side.values())
    if recipe := setup.access.recipe:
        matrices_a_side = len(recipe.ingredients()) / 2 + 1
        total += int(9 * matrices_a_side * (mirnas**2 + diseases**2))
    return total + setup.model.memory(mirnas, diseases)


def available_memory() -> float:
    given = number_from_environment("MDBENCH_MEMORY_GB", example=16)
    return free_memory() if given is None else given * _GB


def affordable_workers(
    setups: Iterable[Setup], shipments: Mapping[str, Shipment], wanted: int
) -> int:
    """`wanted`, or fewer if that many would not fit. Refuses if not even one would."""
    needs = {setup: estimate(setup, shipments[setup.dataset]) for setup in setups}
    largest = max(needs, key=needs.__getitem__)
    needed, available = needs[largest], available_memory()
    if needed > available:
        raise InputError(
            f"{largest.model.name} on {largest.dataset} needs about {needed / _GB:.1f} "
            f"GB of memory, and {available / _GB:.1f} GB is available. Use a smaller dataset or a "
            "larger machine or job, or set MDBENCH_MEMORY_GB to what a run may use."
        )
    return int(min(wanted, available / needed))
