"""mdbench report: redraw a run's report from its stored results."""

from pathlib import Path

import click

import mdbench
from mdbench.drawing.terminal import say


@click.command("report")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def command(folder: Path) -> None:
    """Redraw the report in DIR from its stored results.

    DIR is the --out folder of a run. Nothing is fitted, and no data or plugin is needed.
    """
    mdbench.redraw(folder)
    say(f"Report: {folder / 'report.html'}")
