"""mdbench check: the gate on reported figures."""

from functools import partial
from pathlib import Path
from typing import Any

import click

import mdbench
from mdbench.cli.options import default_out, ending, run_options, show_plan
from mdbench.drawing.terminal import say


@click.command("check")
@run_options
@click.option("--update", is_flag=True, help="Pin this run's figures, beside the suite file.")
@click.option(
    "--junit", type=click.Path(dir_okay=False, path_type=Path), help="Write JUnit XML here."
)
def command(file: Path, suite: str | None, out: Path | None, dry_run: bool, **options: Any) -> None:
    """Run suites and hold them to their expected and pinned figures.

    FILE defaults to benchmarks.yaml. Without --suite, every suite that has pins or expectations
    is checked. The exit status is 1 if a figure or a cell failed.
    """
    if dry_run:
        from mdbench.api.gate import suites_to_check

        for name in suites_to_check(file, suite, options["update"]):
            show_plan(file, name, options)
        return
    work = partial(_checked, file, suite, out, options)
    if options["debug"]:
        passed, text = work()
    else:
        from mdbench.host.sandbox import Sandbox

        # No plugin is imported here, so none can choose this process's exit status.
        with Sandbox(shares_stderr=True) as sandbox:
            passed, text = sandbox.call(work)
    say(text)
    raise click.exceptions.Exit(int(not passed))


def _checked(
    file: Path, suite: str | None, out: Path | None, options: dict[str, Any]
) -> tuple[bool, str]:
    """Whether the check passed, and what to print."""
    from mdbench.api.gate import folders_for

    outcome = mdbench.check(file, suite, out or default_out, progress=True, **options)
    folders = [Path(each or "") for each in folders_for(list(outcome.by_suite), out or default_out)]
    lines = [*map(ending, outcome.by_suite.values(), folders, strict=False), repr(outcome)]
    if outcome.updated:
        lines.append(f"Pinned in {outcome.updated}.")
    for name, results in outcome.by_suite.items() if options["update"] else ():
        if results.failed:
            lines.append(f"Nothing was pinned for {name}, because part of the run failed.")
    return outcome.passed, "\n".join([*lines, f"Summary: {folders[0] / 'check.md'}"])
