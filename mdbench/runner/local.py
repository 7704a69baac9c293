"""Fitting on this machine: in workers, or under --debug in this process."""

import bdb
import contextlib
import copy
import sys
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from mdbench.core.settings import Settings
from mdbench.errors import MdbenchError, contained
from mdbench.host.clean_process import keeping_fits_apart
from mdbench.host.gpus import Gpu, survey
from mdbench.host.sandbox import POLL_SECONDS, Sandbox, as_in_a_worker
from mdbench.runner import worker
from mdbench.runner.resources import affordable_workers, usable_cores
from mdbench.runner.task import Task, batches
from mdbench.runner.views import Views

Outcome = worker.Result | MdbenchError
Outcomes = Generator[tuple[list[Task], Outcome]]
"""Each fit as it ends. Closing the generator stops the workers."""
IsWanted = Callable[[Sequence[Task]], bool]


def fit_locally(
    fits: list[list[Task]], views: Mapping[str, Views], is_wanted: IsWanted, settings: Settings
) -> Outcomes:
    gpus, cores = _gpus_for(fits, settings), settings.jobs or usable_cores()
    on_gpu = [tasks for tasks in fits if tasks[0].setup.device.needs_gpu]
    others = [tasks for tasks in fits if not tasks[0].setup.device.needs_gpu]
    # A GPU's memory cannot be estimated, so it holds one fit at a time unless --jobs says more.
    with_gpu = min(settings.jobs or len(gpus), len(on_gpu))
    cores = affordable_workers({tasks[0].setup for tasks in fits}, views, max(cores, with_gpu))
    workers, unfinished = min(cores, with_gpu + len(others)), len(fits)
    for_gpus, for_all = iter(batches(on_gpu, with_gpu)), iter(batches(others, workers))
    # Each worker takes the next whole batch from those queues when it has finished its own.
    queues = [
        chain.from_iterable(chain(for_gpus, for_all) if number < with_gpu else for_all)
        for number in range(workers)
    ]
    running: dict[Future[Outcome], tuple[int, list[Task]]] = {}

    def start_next(number: int) -> None:
        if tasks := next(filter(is_wanted, queues[number]), None):
            setup, sandbox = tasks[0].setup, sandboxes[number]
            sandbox.use(setup.device.variables(settings.device, gpus, number))
            fit = partial(worker.fit, tasks, max(cores // unfinished, 1))
            arguments = views[setup.dataset], setup.plugins, fit, tasks[0].label, settings
            running[threads.submit(fit_in, sandbox, *arguments)] = number, tasks

    with contextlib.ExitStack() as stack:
        sandboxes = [stack.enter_context(Sandbox()) for _ in range(workers)]
        threads = stack.enter_context(ThreadPoolExecutor(workers))
        # These run first on the way out, so that an error or Ctrl-C does not wait for a fit.
        for number, sandbox in enumerate(sandboxes):
            stack.callback(sandbox.close)
            start_next(number)
        while running:
            # On Windows, Ctrl-C cannot break off a wait that has no time-out.
            for future in wait(running, POLL_SECONDS, FIRST_COMPLETED).done:
                (number, tasks), unfinished = running.pop(future), unfinished - 1
                outcome = tasks[0].setup.edited() or future.result()
                # A failure is told first, since it may make the next fit needless.
                if isinstance(outcome, MdbenchError):
                    yield tasks, outcome
                    start_next(number)
                else:
                    start_next(number)
                    yield tasks, outcome


def fit_in(
    sandbox: Sandbox,
    views: Views,
    plugins: tuple[str, ...],
    fit: Callable[[], worker.Result],
    label: str,
    settings: Settings,
) -> Outcome:
    """Call `fit` in a process that has the dataset, and has run no other plugins than these."""
    try:
        # One plugin must not change what another computes, as it could when it is imported.
        if sandbox.holding.get("plugins", plugins) != plugins:
            sandbox.reset()
        if sandbox.holding.get("dataset") is not views:
            sandbox.call(worker.receive, views)
        sandbox.holding = {"plugins": plugins, "dataset": views}
        if plugins:
            fit = partial(keeping_fits_apart, fit, settings.time_limit)
        records, fitted = sandbox.call(fit, time_limit=settings.time_limit, label=label)
    except MdbenchError as error:
        error.trace = error.trace or sandbox.printed  # A fork that crashed could only print.
        return error.with_traceback(None)  # Its frames would keep the sandbox alive.
    if fitted:
        fitted.output += sandbox.printed
    return records, fitted


def fit_here(
    fits: list[list[Task]], views: Mapping[str, Views], is_wanted: IsWanted, settings: Settings
) -> Outcomes:
    gpus = _gpus_for(fits, settings)
    workers = {dataset: worker.Worker(each, debug=True) for dataset, each in views.items()}
    for tasks in filter(is_wanted, fits):
        print(f"Fitting {tasks[0].label}", file=sys.stderr)
        setup = replace(tasks[0].setup, model=copy.deepcopy(tasks[0].setup.model))
        variables = setup.device.variables(settings.device, gpus, number=0)
        try:
            with as_in_a_worker(variables), contextlib.chdir(Path.cwd()):
                copies = [replace(task, setup=setup) for task in tasks]
                outcome: Outcome = workers[setup.dataset].fit(copies)
        except bdb.BdbQuit:
            raise KeyboardInterrupt from None
        except (Exception, SystemExit) as error:
            outcome = failure = contained(error)
            print(failure.trace, end="", file=sys.stderr)
        yield tasks, outcome


def _gpus_for(fits: list[list[Task]], settings: Settings) -> tuple[Gpu, ...]:
    if not any(tasks[0].setup.device.gpu_models for tasks in fits):
        return ()
    machine = survey(settings.device, for_torch=False)
    if not machine.gpus:
        raise MdbenchError(f"The GPUs have gone since the run began: {machine.lack}. Run again.")
    return machine.gpus
