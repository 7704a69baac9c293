from pathlib import Path

import click

import mdbench
from mdbench.cli.options import plugin_option


@click.command("list")
@plugin_option
def command(plugins: tuple[Path, ...]) -> None:
    """List the models, datasets and other components."""
    from mdbench.host.registry import OFFERED
    from mdbench.report.printer import Printer
    from mdbench.suite.recipes import BUILT_IN

    for kind, rows in mdbench.list_components(plugins).groupby("kind", sort=False):
        title = OFFERED[str(kind)][1].upper()
        Printer().table([title, ""], rows[["name", "summary"]].to_numpy().tolist())
        click.echo()
    click.echo(f"Similarity recipes: {', '.join(BUILT_IN)}")
