"""The leak audit: which data it runs on, and what its outcome means."""

from contextlib import suppress
from operator import attrgetter, methodcaller
from pathlib import Path
from typing import Any

import numpy as np

from mdbench.core.dataset import Dataset
from mdbench.core.model import Model
from mdbench.core.recipe import Recipe
from mdbench.core.training import Training
from mdbench.errors import InputError, Leak, MdbenchError, Skip
from mdbench.host.fingerprint import outside_code
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.task import make_setup
from mdbench.verification.consumers import ConsumerTrial
from mdbench.verification.copies import leak_among
from mdbench.verification.read_files import named_files
from mdbench.verification.shuffle import LIMIT, likeness_follows_pairs, resemblance
from mdbench.verification.subject import Fault, Subject
from mdbench.verification.trial import Output, require, require_at_hand


def audit(subject: Subject) -> str:
    """Look for leaks: in the files that the component reads and, if it runs, in its scores."""
    named = subject.call_untimed(lambda trial: named_files(trial.component))
    _require_clean(subject, named, "It includes or names")
    try:
        return _on_each_dataset(subject)
    finally:
        opened = subject.call_untimed(attrgetter("opened"))
        _require_clean(subject, opened - named, "It opens")


def _require_clean(subject: Subject, files: set[Path], how_met: str) -> None:
    component, check_options = subject.component, subject.check_options
    if not files or (isinstance(component, Model) and component.external):
        return
    datasets = [check_options.dataset] if check_options.dataset else []
    for dataset in (check_options.default_dataset, *check_options.suite_datasets):
        with suppress(Skip):
            require_at_hand(dataset.files())
            if dataset not in datasets:
                datasets.append(dataset)
    leak = subject.call_untimed(lambda _: leak_among(sorted(files), datasets))
    require(not leak, f"{how_met} {leak}.")


def _on_each_dataset(subject: Subject) -> str:
    """Audit on the --dataset or, without one, on the suite's real datasets or the default."""
    check_options = subject.check_options
    datasets = [check_options.dataset] if check_options.dataset else check_options.suite_datasets
    for dataset in datasets:  # Simulated data too may come with side data that leaks.
        subject.call_untimed(_require_honest_inputs, dataset, check_options.recipe)
    real = [each for each in datasets if not each.simulated]
    if check_options.dataset and not real:
        raise Skip("It needs real data, of which a method might have a copy. Use --dataset.")
    remarks, refusals = [], []
    for dataset in real or [check_options.default_dataset]:
        try:
            remarks.append(_shuffle(subject, dataset))
        except Skip as refusal:
            refusals.append(str(refusal))
    if refusals:
        raise Skip(" ".join([*refusals, *remarks]))
    return " ".join(remarks)


def _shuffle(subject: Subject, dataset: Dataset) -> str:
    check_options, where = subject.check_options, dataset.default_label
    if dataset is not check_options.dataset:
        subject.call_untimed(_require_inputs_at_hand, dataset, check_options.recipe)

    def fit(train: Training) -> Output:
        output: Output = subject.call(methodcaller("matrices", train))
        return output

    try:
        whole: Training = subject.call_untimed(methodcaller("view", dataset))
        as_in_file = subject.call_untimed(lambda _: LoadedDataset(dataset).data.known)
        is_in_file_order = np.array_equal(as_in_file, whole.known)
        layout = subject.call(methodcaller("layout"))
        trace = resemblance(fit, layout, whole, as_in_file=None if is_in_file_order else as_in_file)
    except (Skip, InputError) as refusal:
        raise Skip(f"It declined {where}: {refusal}") from refusal
    except MdbenchError as error:
        problem = f"It failed on {where}: {error}"
        raise Fault(problem, "It must run on real data before it can be audited.") from error
    if trace is None:
        return f"On {where}, its output follows the training view exactly."
    if trace.z < LIMIT:
        spelling = " What it knows beyond its view comes from the spelling of names."
        return f"On {where}, z = {trace.z:.1f} (limit {LIMIT}).{spelling * trace.reads_spelling}"
    found = (
        f"Shuffling the rows and columns of {where} shows that it knows {trace.of} from "
        f"somewhere other than its training view (z = {trace.z:.0f}, limit {LIMIT})."
    )
    # A model may honestly know which entities are alike, but never which pairs are real. It may
    # find them by position only if it declares `order: file`.
    require(not trace.is_of_pairs and (is_in_file_order or not trace.by_position), found)
    try:
        cause = likeness_follows_pairs(fit, layout, whole)
    except MdbenchError:  # It cannot be fitted on such pairs, which shows nothing either way.
        cause = None
    require(not cause, f"{found} What it knows would leak held-out pairs: {cause}.")
    raise Skip(
        f"On {where} it knows {trace.of}, as it would from an ontology or an embedding of names. "
        "That cannot be shown to follow the pairs, but nor can the audit tell where it came from."
    )


def _require_honest_inputs(trial: ConsumerTrial[Any], dataset: Dataset, recipe: Recipe) -> None:
    """A run would refuse side data that follows the pairs, so this does too."""
    if outside_code(dataset):
        try:
            make_setup("", LoadedDataset(dataset), trial.component, recipe)
        except Leak as leak:
            raise MdbenchError(str(leak)) from None
        except Skip:
            pass


def _require_inputs_at_hand(trial: ConsumerTrial[Any], dataset: Dataset, recipe: Recipe) -> None:
    loaded = LoadedDataset(dataset)
    setup = make_setup("", loaded, trial.component, recipe)
    sides = [loaded.available[name] for name in (*setup.side, *setup.recipe_side)]
    try:
        require_at_hand([*dataset.files(), *(file for side in sides for file in side.files)])
    except Skip as lack:
        raise Skip(f"{lack} Run `mdbench fetch {dataset.name}`, or use --dataset.") from lack
