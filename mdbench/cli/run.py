"""mdbench run"""

from pathlib import Path
from typing import Any

import click

import mdbench
from mdbench.cli.options import default_out, ending, run_options, show_plan
from mdbench.drawing.terminal import say


@click.command("run")
@run_options
def command(file: Path, suite: str | None, out: Path | None, dry_run: bool, **options: Any) -> None:
    """Run a suite and write its reports.

    FILE defaults to benchmarks.yaml, and --suite to its first suite. The exit status is 1 if a
    cell failed.
    """
    if dry_run:
        return show_plan(file, suite, options)
    from mdbench.report.printed_results import print_results
    from mdbench.suite.read import read_suite

    resolved = read_suite(file, suite)
    out = out or default_out(resolved.name)
    results = mdbench.run(resolved, out=out, progress=True, **options)
    print_results(results)
    say(ending(results, out))
    say(f"Report: {out / 'report.html'}")
    raise click.exceptions.Exit(int(results.failed))
