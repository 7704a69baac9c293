"""Running a plan on this machine's cores."""

import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from functools import partial

from mdbench.runner import fitting
from mdbench.runner.ledger import Ledger
from mdbench.runner.memory import affordable_workers
from mdbench.runner.sandbox import Sandbox
from mdbench.runner.tasks import Shipment, group, perform


def run_locally(ledger: Ledger, jobs: int | None) -> None:
    import joblib

    plan, suite = ledger.plan, ledger.plan.suite
    wanted = min(jobs or joblib.cpu_count(), len(ledger.pending))
    workers = affordable_workers(plan, {fit.series for fit in ledger.pending}, wanted)
    shipments = {label: Shipment.of(label, loaded) for label, loaded in plan.datasets.items()}
    tasks = iter(group(ledger.pending, workers))
    stopped = threading.Event()

    def work(sandbox: Sandbox) -> None:
        for task in tasks:
            for fit in filter(ledger.still_wanted, task):
                if stopped.is_set():
                    return
                shipment, measure = shipments[fit.series.dataset], partial(fitting.measure, fit)
                ledger.enter(fit, perform(sandbox, shipment, measure, suite.time_limit))

    with ExitStack() as stack:
        sandboxes = [stack.enter_context(Sandbox(suite.registry.files)) for _ in range(workers)]
        threads = stack.enter_context(ThreadPoolExecutor(workers))
        # These run first on the way out, so that an error or Ctrl-C does not wait for a fit.
        for sandbox in sandboxes:
            stack.callback(sandbox.close)
        stack.callback(stopped.set)
        for finished in as_completed([threads.submit(work, sandbox) for sandbox in sandboxes]):
            finished.result()
