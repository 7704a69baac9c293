"""The leak audit: which data it runs on, and what its outcome means."""

from contextlib import suppress
from operator import attrgetter, methodcaller
from pathlib import Path
from typing import Any

from mdbench.core.dataset import Dataset
from mdbench.core.model import Model
from mdbench.core.recipe import Recipe
from mdbench.core.similarity import Similarity
from mdbench.core.training import Training
from mdbench.errors import InputError, MdbenchError, Skip
from mdbench.runner.follows_pairs import follows_pairs
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.view import grant
from mdbench.verification.consumers import ConsumerTrial
from mdbench.verification.copies import leak_among
from mdbench.verification.named_files import named_files
from mdbench.verification.shuffle import LIMIT, resemblance
from mdbench.verification.subject import Fault, Subject
from mdbench.verification.trial import Output, require, require_at_hand


def audit(subject: Subject) -> str:
    """Its files are looked at whether or not it can be run."""
    named = subject.call_untimed(lambda trial: named_files(trial.component))
    _require_clean(subject, named, "It includes or names")
    try:
        return _shuffle(subject)
    finally:
        opened = subject.call_untimed(attrgetter("opened"))
        _require_clean(subject, opened - named, "It opens")


def _require_clean(subject: Subject, files: set[Path], how_met: str) -> None:
    component, facilities = subject.component, subject.facilities
    if not files or (isinstance(component, Model) and component.external):
        return
    datasets = [facilities.dataset] if facilities.dataset else []
    for dataset in (facilities.default_dataset, *facilities.suite_datasets):
        with suppress(Skip):
            require_at_hand(dataset.files())
            if dataset not in datasets:
                datasets.append(dataset)
    leak = subject.call_untimed(lambda _: leak_among(sorted(files), datasets))
    require(not leak, f"{how_met} {leak}.")


def _shuffle(subject: Subject) -> str:
    facilities, component = subject.facilities, subject.component
    dataset = facilities.dataset or facilities.default_dataset
    if dataset.simulated:
        raise Skip("It needs real data, of which a method might have a copy. Use --dataset.")
    if not facilities.dataset:
        subject.call_untimed(_require_inputs_at_hand, dataset, facilities.recipe)

    def fit(train: Training) -> Output:
        output: Output = subject.call(methodcaller("matrices", train))
        return output

    where = dataset.default_label
    try:
        whole: Training = subject.call_untimed(methodcaller("view", dataset))
        layout = subject.call(methodcaller("layout"))
        trace = resemblance(fit, layout, whole)
    except (Skip, InputError) as refusal:
        raise Skip(f"It declined {where}: {refusal}") from refusal
    except MdbenchError as error:
        problem = f"It failed on {where}: {error}"
        raise Fault(problem, "It must run on real data before it can be audited.") from error
    if trace is None:
        return f"On {where}, its output follows the training view exactly."
    if trace.z >= LIMIT and isinstance(component, Similarity) and component.is_supplied():
        for (axis, _), values in zip(layout, fit(whole), strict=True):
            cause = follows_pairs(values, whole.profiles(axis))
            require(not cause, f"Its matrix would leak held-out pairs: {cause}.")
        raise Skip(
            "It is a supplied matrix. It cannot be shown to follow the pairs, but nor can the "
            "audit tell where it came from."
        )
    require(
        trace.z < LIMIT,
        f"Shuffling the rows and columns of {where} shows that it knows {trace.of} from "
        f"somewhere other than its training view (z = {trace.z:.0f}, limit {LIMIT}).",
    )
    remark = f"On {where}, z = {trace.z:.1f} (limit {LIMIT})."
    if trace.reads_spelling:
        remark += " What it knows beyond its view comes from the spelling of names."
    return remark


def _require_inputs_at_hand(trial: ConsumerTrial[Any], dataset: Dataset, recipe: Recipe) -> None:
    loaded = LoadedDataset(dataset)
    access = grant(loaded, [trial.component], recipe)
    sides = [loaded.available[name] for name in (*access.side, *access.recipe_side)]
    try:
        require_at_hand([*dataset.files(), *(file for side in sides for file in side.files)])
    except Skip as lack:
        raise Skip(f"{lack} Run `mdbench fetch {dataset.name}`, or use --dataset.") from lack
