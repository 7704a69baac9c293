"""What several commands share."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

import mdbench
from mdbench.errors import InputError

_Command = TypeVar("_Command", bound=Callable[..., Any])
_FOLDER = click.Path(file_okay=False, path_type=Path)

plugin_option = click.option(
    "--plugin",
    "plugins",
    multiple=True,
    type=click.Path(path_type=Path),
    help="A Python file of components. May be repeated.",
)


def run_options(command: _Command) -> _Command:
    options = [
        click.argument("file", default="benchmarks.yaml", type=click.Path(path_type=Path)),
        click.option("--suite", metavar="NAME", help="The suite to run.  [default: the first]"),
        click.option("--out", type=_FOLDER, help="Where results go.  [default: results/SUITE]"),
        click.option("--cache", type=_FOLDER, help="Where fits are kept.  [default: user cache]"),
        click.option("--jobs", type=click.IntRange(min=1), help="Workers.  [default: all cores]"),
        click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler."),
        click.option("--dry-run", is_flag=True, help="Show the plan, and fit nothing."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def default_out(suite: str) -> Path:
    return Path("results") / mdbench.file_name(suite)


def print_rows(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(name, overflow="fold") for name in header), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(str(value)) for value in row))
    Console().print(table)


def show_plan(file: Path, suite: str | None, cache: Path | None) -> None:
    plan = mdbench.dry_run(file, suite, cache)
    columns = ["dataset", "similarity", "model", "protocol", "splits", "to_fit"]
    print_rows([name.replace("_", " ") for name in columns], plan[columns].to_numpy().tolist())
    for row in plan[plan.status != "ok"].itertuples():
        labels = f"{row.model} on {row.dataset}, {row.similarity}, {row.protocol}"
        click.echo(f"{row.status}: {labels}: {row.reason}")
    click.echo(f"Pairings: {len(plan)}. Fits to compute: {plan.to_fit.sum()}.")


def parse_option(text: str, option: str) -> Any:
    """An option's value, written as in a suite file."""
    import yaml

    from mdbench.suite.document import Loader

    try:
        return yaml.load(text, Loader)
    except yaml.YAMLError as error:
        raise InputError(f"{option}: {text} is not valid YAML. Check its brackets.") from error
