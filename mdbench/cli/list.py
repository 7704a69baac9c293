from pathlib import Path

import click

import mdbench
from mdbench.cli.options import plugin_option
from mdbench.drawing.table import Table
from mdbench.drawing.terminal import say, show
from mdbench.errors import InputError


@click.command("list")
@click.argument("kind", required=False)
@plugin_option
def command(kind: str | None, plugins: tuple[Path, ...]) -> None:
    """List the components, or those of one KIND, such as models or datasets."""
    from mdbench.host.registry import OFFERED
    from mdbench.suite.recipes import BUILT_IN

    wanted = [name for name, (_, plural) in OFFERED.items() if kind in (None, name, plural)]
    if not wanted:
        plurals = ", ".join(plural for _, plural in OFFERED.values())
        raise InputError(f"There is no kind {kind!r}. Choose from {plurals}.")
    components = mdbench.list_components(plugins)
    for name, rows in components[components.kind.isin(wanted)].groupby("kind", sort=False):
        title = OFFERED[str(name)][1].upper()
        show(Table.of(rows[["name", "summary"]].set_axis([title, ""], axis="columns")))
        say()
    if "similarity" in wanted:
        say(f"Similarity recipes: {', '.join(BUILT_IN)}")
