from pathlib import Path

import click

import mdbench
from mdbench.cli.options import cache_option
from mdbench.drawing.table import Table
from mdbench.drawing.terminal import say, show, wrapped


@click.command("store")
@cache_option
@click.option("--prune", is_flag=True, help="Remove what is spare. Runs may go on meanwhile.")
@click.option(
    "--days",
    type=click.FloatRange(min=0),
    default=30,
    show_default=True,
    help="What no run has used for so long is spare.",
)
def command(cache: Path | None, prune: bool, days: float) -> None:
    """Show what is kept between runs, or shrink it."""
    from rich.filesize import decimal

    from mdbench.core.sources import user_cache

    kept = mdbench.store(cache, prune, days)
    say(f"Fits and figures: {(cache or user_cache()).absolute()}\nData: {user_cache()}\n")
    shown = kept[["kind", "files"]].assign(size=kept["bytes"].map(decimal))
    heading, column = ("removed", "removed_bytes") if prune else ("spare", "spare_bytes")
    show(Table.of(shown.assign(**{heading: kept[column].map(decimal)})))
    whole, spare, removed = (
        decimal(int(kept[each].sum())) for each in ("bytes", "spare_bytes", "removed_bytes")
    )
    if not prune:
        ending = (
            f"{whole} is kept. --prune would remove the {spare} that no run has used for "
            f"{days:g} days. Downloads stay."
        )
    elif kept["spare_files"].any():
        ending = f"Removed {removed}. Another {spare} is read-only or in use."
    else:
        ending = f"Removed {removed}. {whole} is kept."
    say(f"\n{wrapped(ending)}")
