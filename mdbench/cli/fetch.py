from pathlib import Path

import click

import mdbench
from mdbench.cli.options import plugin_option
from mdbench.drawing.terminal import say


@click.command("fetch")
@click.argument("dataset")
@plugin_option
def command(dataset: str, plugins: tuple[Path, ...]) -> None:
    """Download a dataset's files and check them."""
    files = mdbench.fetch(dataset, plugins)
    for row in files.itertuples():
        say(f"{row.path}\n  {row.credit}")
    say(f"{dataset}: {len(files)} files are at hand and match their checksums.")
