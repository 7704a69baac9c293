"""How many workers fit in memory."""

import os
from collections.abc import Iterable

import psutil

from mdbench.errors import InputError
from mdbench.runner.plan import Plan, Series
from mdbench.runner.view import ingredients_of

_GB = 1e9
_INTERPRETER = 200_000_000


def estimate(plan: Plan, series: Series) -> int:
    """Roughly the most bytes that a worker holds during one of these fits."""
    loaded = plan.datasets[series.dataset]
    mirnas, diseases = loaded.data.shape
    # The associations, their masks, and the sorted copies of the scores.
    total = _INTERPRETER + 30 * mirnas * diseases
    total += sum(values.nbytes for values in loaded.used_side.values())
    if recipe := series.access.recipe:
        matrices_a_side = len(ingredients_of(recipe)) / 2 + 1
        total += int(9 * matrices_a_side * (mirnas**2 + diseases**2))
    return total + series.contender.model.memory(mirnas, diseases)


def available_memory() -> float:
    given = os.environ.get("MDBENCH_MEMORY_GB")
    try:
        return float(given) * _GB if given else psutil.virtual_memory().available
    except ValueError:
        raise InputError(
            f"MDBENCH_MEMORY_GB is '{given}'. Set it to a number, such as 16."
        ) from None


def affordable_workers(plan: Plan, pending: Iterable[Series], wanted: int) -> int:
    """`wanted`, or fewer if that many would not fit. Refuses if not even one would."""
    largest = max(pending, key=lambda series: estimate(plan, series))
    needed, available = estimate(plan, largest), available_memory()
    if needed > available:
        raise InputError(
            f"{largest.contender.model.name} on {largest.dataset} needs about {needed / _GB:.1f} "
            f"GB of memory, and {available / _GB:.1f} GB is available. Use a smaller dataset or a "
            "larger machine, or set MDBENCH_MEMORY_GB to what a run may use."
        )
    return int(min(wanted, available / needed))
