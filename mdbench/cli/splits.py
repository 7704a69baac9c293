"""mdbench splits: a suite's folds as plain files."""

from pathlib import Path

import click

from mdbench.drawing.terminal import say


@click.command("splits")
@click.argument("file", type=click.Path(path_type=Path), default="benchmarks.yaml")
@click.option("--suite", help="The suite.  [default: the file's first]")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="splits",
    show_default=True,
    help="The folder to write to.",
)
def command(file: Path, suite: str | None, out: Path) -> None:
    """Write a suite's splits as plain files, for another tool to use.

    The `imported` protocol reads them back, and the `predictions` model scores what the other
    tool made of them.
    """
    from mdbench.api.export import export_splits

    for dataset, protocol, count, folder, skipped in export_splits(file, suite, out).to_numpy():
        outcome = f"skipped: {skipped}" if skipped else f"{count} in {folder}"
        say(f"{dataset}, {protocol}: {outcome}")
