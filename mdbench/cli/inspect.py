"""mdbench inspect: what was understood of a dataset, a file or a folder."""

import json
from pathlib import Path
from typing import Any

import click

from mdbench.cli.options import plugin_option
from mdbench.drawing.terminal import say


def _filters(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> object:
    where: dict[str, list[str]] = {}
    for each in given:
        column, equals, value = each.partition("=")
        if not equals:
            raise click.BadParameter(f"write '{each}' as COLUMN=VALUE.")
        where.setdefault(column, []).append(value)
    return where or None


def _column(given: str) -> str | int:
    return int(given) if given.isdecimal() else given


def _name_file(given: str) -> object:
    if not given.startswith("{"):
        return given
    import yaml

    try:
        return yaml.safe_load(given)
    except yaml.YAMLError:
        raise click.BadParameter('write it as "{path: FILE, header: true}".') from None


@click.command("inspect")
@click.argument("source", metavar="DATASET-FILE-OR-FOLDER")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--notes", is_flag=True, help="List each name that was merged, dropped or unmatched.")
@click.option("--coverage", is_flag=True, help="Look the names up in side data, such as MeSH.")
@click.option("--associations", metavar="FILE", help="In a folder, the file of known pairs.")
@click.option(
    "--entities", nargs=2, metavar="ROW COLUMN", help="Their nouns, such as drug disease."
)
@click.option("--disease-path", metavar="FILE", help="The second of two one-column files of pairs.")
@click.option("--validation-path", metavar="FILE", help="The validation pairs of its own split.")
@click.option("--test-path", metavar="FILE", help="The test pairs of its own split.")
@click.option("--validation-negatives-path", metavar="FILE", help="Their fixed negatives.")
@click.option("--test-negatives-path", metavar="FILE", help="Likewise.")
@click.option("--sheet", help="The sheet of a workbook, or the variable of an npz or .mat file.")
@click.option("--encoding", help="Of the text files, such as gbk or cp1252.")
@click.option("--layout", type=click.Choice(["pairs", "matrix"]), help="A row or a cell a pair.")
@click.option("--header", type=bool, help="Whether a pair list starts with a header.")
@click.option(
    "--mirna-column", type=_column, metavar="COLUMN", help="A heading, or a number from 1."
)
@click.option("--disease-column", type=_column, metavar="COLUMN", help="Likewise.")
@click.option("--label-column", type=_column, metavar="COLUMN", help="The 0/1 column, or none.")
@click.option(
    "--where", multiple=True, callback=_filters, metavar="COLUMN=VALUE", help="Keep these rows."
)
@click.option("--rows", type=click.Choice(["mirnas", "diseases"]), help="What a matrix's rows are.")
@click.option(
    "--mirna-names",
    type=_name_file,
    metavar="FILE",
    help='Names for indices or rows. Or a mapping, as in "{path: FILE, header: true}".',
)
@click.option("--disease-names", type=_name_file, metavar="FILE", help="Likewise.")
@click.option("--index-base", type=click.IntRange(0, 1), help="The index of the first name.")
@click.option("--indices", type=bool, help="Whether a pair list's whole numbers are indices.")
@click.option("--shape", type=int, nargs=2, help="How many miRNAs and diseases the indices span.")
@click.option("--threshold", type=float, help="The least value that counts as a known pair.")
@click.option("--below", type=float, help="Instead, values under this count as known pairs.")
@click.option(
    "--names",
    type=click.Choice(["as-written", "standard", "stems"]),
    help="Take miRBase and MeSH names, and with stems merge arms and loci.",
)
@plugin_option
def command(
    source: str, as_json: bool, notes: bool, coverage: bool, plugins: tuple[Path, ...], **given: Any
) -> None:
    """Show what was understood of a dataset, of your own file, or of a folder of data.

    For a folder it prints a suite that runs, so `mdbench inspect FOLDER > suite.yaml` saves one.

    The options from --entities to --names are the parameters of the `file` dataset, which a suite
    and the messages write with underscores: --index-base is `index_base`.
    """
    from mdbench.api.inspection import inspect
    from mdbench.report.printed_inspection import folder_lines, note_lines, summary_lines

    options = {name: value for name, value in given.items() if value is not None}
    found = inspect(source, plugins, coverage, **options)
    if as_json:
        listed = {"name_notes": found.notes.to_dict("records")} if notes else {}
        say(json.dumps(found.summary | listed, indent=2))
        return
    more = note_lines(found.notes) if notes else ()
    lines = (
        folder_lines(found.summary, more) if found.suite else (*summary_lines(found.summary), *more)
    )
    for line in lines:
        say(line)
