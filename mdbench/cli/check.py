"""mdbench check: the gate on reported figures."""

from pathlib import Path
from typing import Any

import click

import mdbench
from mdbench.cli.options import default_out, run_options, show_ending, show_plan
from mdbench.drawing.terminal import say


@click.command("check")
@run_options
@click.option("--update", is_flag=True, help="Pin this run's figures, beside the suite file.")
@click.option(
    "--junit", type=click.Path(dir_okay=False, path_type=Path), help="Write JUnit XML here."
)
def command(file: Path, suite: str | None, out: Path | None, dry_run: bool, **options: Any) -> None:
    """Run a suite and hold it to its expected and pinned figures.

    FILE defaults to benchmarks.yaml. The exit status is 1 if a figure or a cell failed.
    """
    if dry_run:
        return show_plan(file, suite, options)
    from mdbench.suite.read import read_suite

    resolved = read_suite(file, suite)
    out = out or default_out(resolved.name)
    outcome = mdbench.check(resolved, out=out, progress=True, **options)
    show_ending(outcome.results, out)
    say(outcome)
    if outcome.updated:
        say(f"Pinned in {outcome.updated}.")
    elif options["update"]:
        say("Nothing was pinned, because part of the run failed.")
    say(f"Summary: {out / 'check.md'}")
    raise SystemExit(int(not outcome.passed))
