"""mdbench predict"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from mdbench.cli.options import (
    debug_option,
    device_option,
    parse_option,
    plugin_option,
    refit_option,
)
from mdbench.drawing.terminal import say

_Function = Callable[..., Any]


def _names(flag: str, explanation: str) -> Callable[[_Function], _Function]:
    return click.option(flag, multiple=True, metavar="NAME", help=f"{explanation} May be repeated.")


@click.command("predict", context_settings={"show_default": True})
@click.option("--dataset", default="all-sources", metavar="NAME|FILE", help="The known pairs.")
@click.option(
    "--model",
    multiple=True,
    default=["mdstack"],
    metavar="NAME",
    help="A name, or '{name: NAME, PARAMETER: VALUE}'. Repeat it for a consensus.",
)
@_names("--disease", "Rank miRNAs for this disease.")
@_names("--new-disease", "Rank miRNAs for a disease that the dataset lacks, by its MeSH heading.")
@_names("--mirna", "Rank diseases for this miRNA.")
@click.option("--top", default=20, metavar="N", help="How many candidates to list for each.")
@click.option("--include-known", is_flag=True, help="Rank known pairs too, and mark them.")
@click.option("--unreported", is_flag=True, help="List only pairs that no source has.")
@_names("--hide-disease", "Take this disease's pairs out before training.")
@_names("--hide-mirna", "Take this miRNA's pairs out before training.")
@_names("--source", "Look for evidence in this database only.")
@click.option("--no-evidence", is_flag=True, help="Look for no evidence, and download none.")
@click.option(
    "--back-test/--no-back-test",
    default=True,
    help="Fit again on the earlier papers, and count the candidates that were reported later.",
)
@click.option("--similarity", default="leak-free", metavar="RECIPE", help="A recipe's name.")
@click.option("--seed", default=0, type=click.IntRange(0, 2**32 - 1), metavar="N")
@click.option("--out", type=Path, metavar="FILE", help="Also save as .csv, .xlsx or .html.")
@click.option("--file", type=Path, metavar="FILE", help="A suite file, whose labels may be used.")
@click.option("--suite", metavar="NAME", help="The suite in --file.  [default: the first]")
@click.option("--dry-run", is_flag=True, help="Check the question, and fit nothing.")
@refit_option
@debug_option
@device_option
@plugin_option
def command(
    dataset: str, model: tuple[str, ...], source: tuple[str, ...], no_evidence: bool, **options: Any
) -> None:
    """Rank new candidates for a disease or a miRNA, with the facts and evidence for each."""
    from mdbench.cli.printed_candidates import print_prediction
    from mdbench.prediction.candidates import rank_candidates

    if source and no_evidence:
        raise click.UsageError("--source and --no-evidence contradict each other. Drop one.")
    found = rank_candidates(
        _entry(dataset, "--dataset"),
        [_entry(each, "--model") for each in model],
        sources=() if no_evidence else source or None,
        **options,
    )
    if options["dry_run"]:
        say("The names, the models and the recipe are in order. Nothing was fitted.")
        return
    print_prediction(found)
    if options["out"]:
        say(f"Saved {options['out']}")


def _entry(text: str, option: str) -> Any:
    return parse_option(text, option) if text.startswith("{") else text
