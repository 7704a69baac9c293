from pathlib import Path

import click

import mdbench
from mdbench.cli.options import plugin_option
from mdbench.drawing.table import Table
from mdbench.drawing.terminal import say, show


@click.command("list")
@plugin_option
def command(plugins: tuple[Path, ...]) -> None:
    """List the models, datasets and other components."""
    from mdbench.host.registry import OFFERED
    from mdbench.suite.recipes import BUILT_IN

    for kind, rows in mdbench.list_components(plugins).groupby("kind", sort=False):
        title = OFFERED[str(kind)][1].upper()
        show(Table.of(rows[["name", "summary"]].set_axis([title, ""], axis="columns")))
        say()
    say(f"Similarity recipes: {', '.join(BUILT_IN)}")
