"""A connection to a Dask scheduler that never waits for ever, and says what became of a cluster."""

import asyncio
import contextlib
import logging
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from typing import Any

from mdbench.core.settings import number_from_environment
from mdbench.errors import InputError, MdbenchError

_CONNECT_SECONDS = 10
_SILENT_SECONDS = 120
_POLL_SECONDS = 0.5
_WAIT_VARIABLE = "MDBENCH_WORKER_WAIT"
_FIRST_WORKER_SECONDS = 24 * 3600  # Its job may be in a queue.
_NEXT_WORKER_SECONDS = 60
_KEPT = "Finished work is kept, and --reuse goes on from it."


class Connection:
    def __init__(self, client: Any, address: str) -> None:
        self.client, self._address = client, address
        self._patience = number_from_environment(_WAIT_VARIABLE, example=600)
        self._had_workers = False

    def workers(self) -> dict[str, int]:
        """The threads of each worker, by its address. If there is none, it waits for one."""
        usual = _NEXT_WORKER_SECONDS if self._had_workers else _FIRST_WORKER_SECONDS
        patience = usual if self._patience is None else self._patience
        began, demand = time.monotonic(), None
        while not (threads := self._threads()):
            if time.monotonic() - began >= patience:
                gone = "has lost all its workers" if self._had_workers else "has no worker"
                raise MdbenchError(
                    f"The cluster at {self._address} {gone}, and none came in {patience:g} s. "
                    f"{_KEPT} Start workers and run again, or set {_WAIT_VARIABLE} to the seconds "
                    "that they may take to come."
                )
            if demand is None:
                notice = f"Waiting up to {patience:g} s for a worker at {self._address}."
                print(notice, file=sys.stderr)
                # An adaptive cluster starts no worker until a task is waiting.
                demand = self.client.submit(int, pure=False)
            time.sleep(_POLL_SECONDS)
        self._had_workers = True
        return threads

    def wait_for[Result](self, fetch: Callable[[], Result]) -> Result:
        """`fetch()`, for as long as the cluster has workers. Dask's own waits have no end."""
        outcome: Future[Result] = Future()

        def fetch_aside() -> None:
            try:
                outcome.set_result(fetch())
            except BaseException as error:
                outcome.set_exception(error)

        threading.Thread(target=fetch_aside, daemon=True).start()
        while not wait([outcome], _POLL_SECONDS).done:
            self.workers()
        return outcome.result()

    def ask[Result](self, question: Callable[[], Result], workers: list[str]) -> dict[str, Result]:
        """Each worker's answer, busy or not. One that leaves meanwhile gives none."""
        answers = self.client.run(_in_thread, question, workers=workers, on_error="return")
        for answer in answers.values():
            if isinstance(answer, Exception) and not isinstance(answer, OSError):
                raise answer
        return {worker: each for worker, each in answers.items() if not isinstance(each, OSError)}

    def explain(self, error: BaseException) -> MdbenchError:
        """What to tell the user of an error that came out of Dask."""
        self._threads()
        if type(error).__name__ == "KilledWorker":
            return MdbenchError(
                f"Several of the cluster's workers died while they held the same task. {_KEPT} "
                "Give them more memory or a longer walltime, and run again."
            )
        return MdbenchError(
            f"The cluster could not do a task ({type(error).__name__}: {error}). {_KEPT} "
            "Check that its workers have this version of mdbench installed, and run again."
        )

    def _threads(self) -> dict[str, int]:
        with contextlib.suppress(Exception):  # A closing client fails in many ways.
            if self.client.status == "running":
                client = self.client
                return dict(client.sync(client.scheduler.ncores, callback_timeout=_SILENT_SECONDS))
        raise MdbenchError(
            f"The Dask scheduler at {self._address} has stopped, or can no longer be reached. "
            f"{_KEPT} Start it and its workers again, and run the same command."
        )


async def _in_thread[Result](question: Callable[[], Result]) -> Result:
    return await asyncio.to_thread(question)


@contextlib.contextmanager
def connected(address: str) -> Iterator[Connection]:
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask. Run `pip install distributed`.") from None
    dask: Any = distributed
    try:
        # A client with a malformed address hangs as it closes.
        dask.comm.addressing.parse_host_port(address.rpartition("://")[2])
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. Check the address, such as tcp://HOST:8786."
        ) from error
    with _without_tracebacks(), client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        connection = Connection(client, address)
        try:
            yield connection
        except MdbenchError:
            raise
        except (Exception, asyncio.CancelledError) as error:
            raise connection.explain(error) from error


@contextlib.contextmanager
def _without_tracebacks() -> Iterator[None]:
    """Dask logs one for each message that a dead scheduler did not take."""
    loggers = [logging.getLogger(f"distributed.{part}") for part in ("client", "batched")]

    def has_none(record: logging.LogRecord) -> bool:
        return not record.exc_info

    for logger in loggers:
        logger.addFilter(has_none)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeFilter(has_none)


def survey_cluster[Result](address: str, question: Callable[[], Result]) -> list[Result]:
    """The answers of the workers that are there now, and of one at least."""
    with connected(address) as connection:
        while not (answers := connection.ask(question, sorted(connection.workers()))):
            time.sleep(_POLL_SECONDS)
        return list(answers.values())
