"""mdbench compare: what moved between two runs."""

from pathlib import Path

import click


@click.command("compare")
@click.argument("before", type=click.Path(path_type=Path))
@click.argument("after", type=click.Path(path_type=Path))
@click.option(
    "--tolerance", default=1e-6, show_default=True, help="Means closer than this count as the same."
)
def command(before: Path, after: Path, tolerance: float) -> None:
    """Show what moved between two runs.

    BEFORE and AFTER are their --out folders. The status is 0 even if figures moved: to fail on
    that, use `mdbench check`.
    """
    from mdbench.report.changes import changed_settings, compare
    from mdbench.report.printed_results import print_changes
    from mdbench.results.results import Results

    runs = Results.open(before), Results.open(after)
    print_changes(compare(*runs, tolerance), changed_settings(*runs))
