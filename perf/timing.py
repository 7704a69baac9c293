"""Clocks, memory gauges and tables for the benchmarks."""

import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
import yaml

DATASETS: dict[str, Any] = {
    "hmdd2": "hmdd2",
    "hmdd3.2": "hmdd3.2",
    "large": {"name": "simulated", "mirnas": 3954, "diseases": 887, "associations": 60576},
}
SEVEN = ["pmfmda", "imipmf", "rlsmda", "rwrmda", "ncpmda", "cmfmda", "imcmda"]
Row = Sequence[object]


def once(work: Callable[[], Any]) -> tuple[float, Any]:
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


def best(work: Callable[[], Any]) -> tuple[float, Any]:
    """The least time of up to five calls, stopping after a second, and the result."""
    seconds, result = once(work)
    times = [seconds]
    while len(times) < 5 and sum(times) < 1:
        times.append(once(work)[0])
    return min(times), result


def peak_megabytes(work: Callable[[], Any]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return round(peak / 1e6)


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="mdbench-perf-") as folder:
        yield Path(folder)


def suite_file(folder: Path, plugins: Sequence[str] = (), **suite: object) -> Path:
    content = {"plugins": list(plugins), "suites": {"perf": suite}}
    (folder / "suite.yaml").write_text(yaml.safe_dump(content))
    return folder / "suite.yaml"


def command(*arguments: object) -> tuple[float, int]:
    """The seconds that a command takes, and the most megabytes that any of its processes held."""
    line = [sys.executable, "-m", "mdbench", *map(str, arguments)]
    began, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as log:
        process = psutil.Popen(line, stdout=log, stderr=subprocess.STDOUT, env=os.environ)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(
                    peak, *(each.memory_info().rss for each in [process, *process.children()])
                )
            time.sleep(min(0.1, (time.perf_counter() - began) / 50))
        seconds = time.perf_counter() - began
        if process.wait():
            log.seek(0)
            raise SystemExit(log.read())
    return seconds, round(peak / 1e6)


def run_command(suite: Path, folder: Path, *options: object) -> tuple[float, int]:
    return command("run", suite, "--out", folder / "out", "--cache", folder / "cache", *options)


def ratio(slow: float, fast: float) -> str:
    return f"{slow / fast:.0f}x" if slow >= 10 * fast else f"{slow / fast:.2g}x"


def print_table(rows: Iterable[Row]) -> str:
    """Print it as Markdown, a row at a time, and return it. The first row is the header."""
    lines = []
    for row in rows:
        cells = [f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row]
        rule = "" if lines else "\n" + "| --- " * len(row) + "|"
        lines.append(f"| {' | '.join(cells)} |{rule}")
        print(lines[-1], flush=True)
    return "\n".join(lines)
