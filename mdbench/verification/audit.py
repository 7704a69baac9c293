"""The leak audit as a check: which data it runs on, and what its outcome means."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from mdbench.errors import InputError, Skip, describe
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.view import grant
from mdbench.verification.leaks import LIMIT, resemblance
from mdbench.verification.trial import (
    Check,
    Fault,
    Setting,
    require,
    require_at_hand,
)

if TYPE_CHECKING:
    from mdbench.verification.consumers import ConsumerTrial


def _leaks(trial: ConsumerTrial[Any], setting: Setting) -> str:
    dataset = setting.dataset or setting.default_dataset
    if dataset.simulated:
        raise Skip("It needs real data, of which a method might have a copy. Use --dataset.")
    if not setting.dataset:
        loaded = LoadedDataset(dataset)
        access = grant(loaded, [trial.component], setting.recipe)
        sides = [loaded.available[name] for name in (*access.side, *access.recipe_side)]
        try:
            require_at_hand([*dataset.files(), *(file for side in sides for file in side.files)])
        except Skip as lack:
            raise Skip(f"{lack} Run `mdbench fetch {dataset.name}`, or use --dataset.") from lack
    where = dataset.default_label
    try:
        whole = trial.view(dataset)
        evidence = resemblance(trial.matrices, trial.layout(), whole)
    except (Skip, InputError) as refusal:
        raise Skip(f"It declined {where}: {refusal}") from refusal
    except Exception as error:
        problem = f"It failed on {where}: {describe(error)}"
        raise Fault(problem, "It must run on real data before it can be audited.") from error
    if evidence is None:
        return f"On {where}, its output follows the training view exactly."
    if evidence.z >= LIMIT:
        trial.excuse(whole)
    require(
        evidence.z < LIMIT,
        f"Shuffling the rows and columns of {where} shows that it knows {evidence.of} from "
        f"somewhere other than its training view (z = {evidence.z:.0f}, limit {LIMIT}).",
    )
    remark = " What it knows beyond its view comes from the spelling of names."
    return f"On {where}, z = {evidence.z:.1f} (limit {LIMIT}).{remark * evidence.reads_spelling}"


LEAKS = Check(
    "leaks",
    _leaks,
    "Take pairs and similarities from `train` alone (a program: from input/), never from a copy "
    "of the dataset or a saved kernel. Other knowledge of the entities belongs in side data.",
    after=(),
)
