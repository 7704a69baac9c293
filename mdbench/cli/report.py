"""mdbench report: redraw a run's report from its stored results."""

from pathlib import Path
from typing import Any

import click

import mdbench
from mdbench.cli.options import plugin_option
from mdbench.drawing.terminal import say


@click.command("report")
@click.argument("folders", metavar="DIR...", nargs=-1, required=True)
@click.option(
    "--method",
    "methods",
    multiple=True,
    metavar="LABEL",
    help="Show this method. Repeat it, in the order wanted. The focus and the floors always stay.",
)
@click.option("--metric", "metrics", multiple=True, metavar="LABEL", help="Likewise, for a metric.")
@click.option(
    "--spread",
    type=click.Choice(["sd", "interval", "none"]),
    default="sd",
    show_default=True,
    help="What LaTeX tables give beside each mean.",
)
@click.option(
    "--rename",
    multiple=True,
    nargs=2,
    metavar="LABEL NAME",
    help="Print a method, dataset, protocol or metric under this name.",
)
@click.option("--folds", is_flag=True, help="Also draw each method's curves on every fold.")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Write here, and leave DIR as it is.",
)
@plugin_option
def command(
    folders: tuple[str, ...], rename: tuple[tuple[str, str], ...], out: Path | None, **options: Any
) -> None:
    """Redraw the report in DIR from its stored results.

    DIR is the --out folder of a run, or a shipped board. Several are merged into --out, as if their
    methods had been in one run. Nothing is fitted, and no data or model is needed.
    """
    mdbench.redraw(folders, rename=dict(rename), out=out, **options)
    say(f"Report: {(out or Path(folders[0])) / 'report.html'}")
