"""Doing jobs on this machine: in workers, or under --debug in this process."""

import bdb
import contextlib
import copy
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from mdbench.core.settings import Settings
from mdbench.errors import MdbenchError, contained
from mdbench.host.clean_process import keeping_fits_apart
from mdbench.host.gpus import Gpu, survey
from mdbench.host.sandbox import POLL_SECONDS, Sandbox, as_in_a_worker
from mdbench.runner import fitting
from mdbench.runner.free_memory import usable_cores
from mdbench.runner.jobs import Done, Job, Outcome, batches
from mdbench.runner.ledger import Ledger
from mdbench.runner.memory import affordable_workers
from mdbench.runner.view import Shipment


def do_locally(
    jobs: list[Job], shipments: Mapping[str, Shipment], ledger: Ledger, settings: Settings
) -> None:
    gpus, cores = _gpus_for(jobs, settings), settings.jobs or usable_cores()
    on_gpu = [job for job in jobs if job[0].setup.device.needs_gpu]
    others = [job for job in jobs if not job[0].setup.device.needs_gpu]
    # A GPU's memory cannot be estimated, so it holds one fit at a time unless --jobs says more.
    with_gpu = min(settings.jobs or len(gpus), len(on_gpu))
    cores = affordable_workers({job[0].setup for job in jobs}, shipments, max(cores, with_gpu))
    workers, unfinished = min(cores, with_gpu + len(others)), len(jobs)
    waiting_for_gpu, waiting = iter(batches(on_gpu, with_gpu)), iter(batches(others, workers))
    stopped, entering = threading.Event(), threading.Lock()

    def work(seat: int, sandbox: Sandbox) -> None:
        nonlocal unfinished
        for batch in chain(waiting_for_gpu, waiting) if seat < with_gpu else waiting:
            for job in batch:
                with entering:
                    if stopped.is_set() or not ledger.still_wanted(job):
                        unfinished -= 1
                        continue
                    own_cores = max(cores // unfinished, 1)
                setup, fit = job[0].setup, partial(fitting.do, job, own_cores)
                sandbox.use(setup.device.variables(settings.device, gpus, seat))
                outcome = do_in(
                    sandbox, shipments[setup.dataset], setup.plugins, fit, job[0].label, settings
                )
                with entering:
                    unfinished -= 1
                    ledger.enter(job, setup.edited() or outcome)

    with ExitStack() as stack:
        sandboxes = [stack.enter_context(Sandbox()) for _ in range(workers)]
        threads = stack.enter_context(ThreadPoolExecutor(workers))
        # These run first on the way out, so that an error or Ctrl-C does not wait for a fit.
        for sandbox in sandboxes:
            stack.callback(sandbox.close)
        stack.callback(stopped.set)
        working = {threads.submit(work, seat, sandbox) for seat, sandbox in enumerate(sandboxes)}
        while working:
            # On Windows, Ctrl-C cannot break off a wait that has no time-out.
            finished, working = wait(working, POLL_SECONDS, FIRST_EXCEPTION)
            for each in finished:
                each.result()


def _gpus_for(jobs: list[Job], settings: Settings) -> tuple[Gpu, ...]:
    if not any(job[0].setup.device.gpu_models for job in jobs):
        return ()
    machine = survey(settings.device, for_torch=False)
    if not machine.gpus:
        raise MdbenchError(f"The GPUs have gone since the run began: {machine.lack}. Run again.")
    return machine.gpus


def do_in(
    sandbox: Sandbox,
    shipment: Shipment,
    plugins: tuple[str, ...],
    fit: Callable[[], Done],
    label: str,
    settings: Settings,
) -> Outcome:
    """Call `fit` in a process that has the dataset, and has run no other plugins than these."""
    try:
        # One plugin must not change what another computes, as it could when it is imported.
        if sandbox.holding.get("plugins", plugins) != plugins:
            sandbox.reset()
        if sandbox.holding.get("dataset") is not shipment:
            sandbox.call(fitting.receive, shipment)
        sandbox.holding = {"plugins": plugins, "dataset": shipment}
        if plugins:
            fit = partial(keeping_fits_apart, fit, settings.time_limit)
        done = sandbox.call(fit, time_limit=settings.time_limit, label=label)
    except MdbenchError as error:
        error.trace = error.trace or sandbox.printed  # A fork that crashed could only print.
        return error.with_traceback(None)  # Its frames would keep the sandbox alive.
    if done.fitted:
        done.fitted.output += sandbox.printed
    return done


def do_here(
    jobs: list[Job], shipments: Mapping[str, Shipment], ledger: Ledger, settings: Settings
) -> None:
    gpus = _gpus_for(jobs, settings)
    benches = {name: fitting.Bench(shipment, debug=True) for name, shipment in shipments.items()}
    for job in filter(ledger.still_wanted, jobs):
        print(f"Fitting {job[0].label}", file=sys.stderr)
        task = replace(job[0], setup=replace(job[0].setup, model=copy.deepcopy(job[0].setup.model)))
        variables = task.setup.device.variables(settings.device, gpus, seat=0)
        try:
            with as_in_a_worker(variables), contextlib.chdir(Path.cwd()):
                outcome: Outcome = benches[task.setup.dataset].do([task, *job[1:]])
        except bdb.BdbQuit:
            raise KeyboardInterrupt from None
        except (Exception, SystemExit) as error:
            outcome = failure = contained(error)
            print(failure.trace, end="", file=sys.stderr)
        ledger.enter(job, outcome)
