"""What several commands share."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

import mdbench
from mdbench.drawing.table import Table
from mdbench.drawing.terminal import say, show
from mdbench.errors import InputError

_FOR_PLAN = ("cache", "refit", "reuse", "device")
_FOLDER = click.Path(file_okay=False, path_type=Path)

plugin_option = click.option(
    "--plugin",
    "plugins",
    multiple=True,
    type=click.Path(path_type=Path),
    help="A Python file of components. May be repeated.",
)
cache_option = click.option(
    "--cache", type=_FOLDER, help="Where fits are kept.  [default: user cache]"
)
refit_option = click.option("--refit", is_flag=True, help="Ignore stored fits.")
debug_option = click.option(
    "--debug", is_flag=True, help="Fit in this process, with tracebacks and breakpoints."
)
device_option = click.option(
    "--device",
    default="auto",
    show_default=True,
    metavar="DEVICE",
    help="auto, cpu, cuda, or GPUs by number, such as 0,2.",
)


def run_options[Command: Callable[..., Any]](command: Command) -> Command:
    options = [
        click.argument("file", default="benchmarks.yaml", type=click.Path(path_type=Path)),
        click.option("--suite", metavar="NAME", help="The one suite to run."),
        click.option("--out", type=_FOLDER, help="Where results go.  [default: results/SUITE]"),
        cache_option,
        click.option("--jobs", type=click.IntRange(min=1), help="Workers.  [default: all cores]"),
        click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler."),
        device_option,
        refit_option,
        click.option("--reuse", is_flag=True, help="Reuse the stored fits of outside code too."),
        debug_option,
        click.option("--dry-run", is_flag=True, help="Show the plan, and fit nothing."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def default_out(suite: str) -> Path:
    return Path("results") / mdbench.file_name(suite)


def show_plan(file: Path, suite: str | None, options: Mapping[str, Any]) -> None:
    plan = mdbench.dry_run(file, suite, **{name: options[name] for name in _FOR_PLAN})
    shown = plan[["dataset", "similarity", "model", "protocol", "splits", "to_fit"]]
    if len(plan):
        show(Table.of(shown.rename(columns={"to_fit": "to fit"})))
    for row in plan[plan.status != "ok"].itertuples():
        labels = f"{row.model} on {row.dataset}, {row.similarity}, {row.protocol}"
        say(f"{row.status}: {labels}: {row.reason}")
    say(f"Pairings: {len(plan)}. Fits to compute: {plan.to_fit.sum()}.")


def ending(results: mdbench.Results, out: Path) -> str:
    from mdbench.api.runs import LOG

    if not (out / LOG).exists():
        return str(results.fits)
    return f"{results.fits}\nTracebacks: {out / LOG}. --debug stops at a plugin's `breakpoint()`."


def parse_option(text: str, option: str) -> Any:
    """An option's value, written as in a suite file."""
    import yaml

    from mdbench.suite.document import Loader

    try:
        return yaml.load(text, Loader)
    except yaml.YAMLError as error:
        raise InputError(f"{option}: {text} is not valid YAML. Check its brackets.") from error
