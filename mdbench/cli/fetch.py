from pathlib import Path

import click

import mdbench
from mdbench.cli.options import plugin_option


@click.command("fetch")
@click.argument("dataset")
@plugin_option
def command(dataset: str, plugins: tuple[Path, ...]) -> None:
    """Download a dataset's files and check them."""
    files = mdbench.fetch(dataset, plugins)
    for row in files.itertuples():
        click.echo(f"{row.path}\n  {row.credit}")
    click.echo(f"{dataset}: {len(files)} files are at hand and match their checksums.")
