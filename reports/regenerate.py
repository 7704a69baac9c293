"""Run the suites of benchmarks.yaml, keep their results in reports/, and write what quotes them."""

import sys
from pathlib import Path

import click
from record import ncpmda_table1
from record.index import pages_of
from record.pmfmda import NCPMDA_ROWS, NEW_DISEASES
from record.quotes import quoting_pages
from record.stored import Stored, keep

import mdbench

REPORTS = Path(__file__).absolute().parent
SUITES = REPORTS.parent / "benchmarks.yaml"


@click.command(help=f"{__doc__} With no SUITE, all are run.")
@click.argument("suites", nargs=-1, metavar="[SUITE]...")
@click.option("--jobs", type=click.IntRange(min=1), help="Workers.  [default: all cores]")
@click.option("--pages-only", is_flag=True, help="Run nothing, and use the stored results.")
@click.option("--out", type=Path, default=REPORTS, metavar="DIR", help="[default: reports/]")
def main(suites: tuple[str, ...], jobs: int | None, pages_only: bool, out: Path) -> None:
    failed = []
    try:
        stored = Stored(SUITES, out)
        for name in suites:
            stored.suite(name)  # A misspelt name should stop the command before any long run.
        for name in () if pages_only else suites or stored.names:
            click.echo(f"Running {name}")
            whole = REPORTS.parent / "results" / name
            results = mdbench.run(SUITES, name, out=whole, jobs=jobs, progress=True)
            keep(whole, stored.place(name))
            if name == NEW_DISEASES:
                ncpmda_table1.areas(list(dict.fromkeys(NCPMDA_ROWS.values()))).to_csv(
                    out / ncpmda_table1.FILE, index=False
                )
            if results.failed:
                failed.append(name)
        out.mkdir(parents=True, exist_ok=True)
        pages = {out / name: text for name, text in pages_of(stored).items()}
        if out.resolve() == REPORTS.resolve():
            pages |= quoting_pages(stored, REPORTS.parent)
    except mdbench.MdbenchError as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(2 if isinstance(error, mdbench.InputError) else 1)
    for path, text in pages.items():
        path.write_text(text, encoding="utf-8")
        click.echo(f"Wrote {path}")
    if failed:
        raise click.ClickException(f"Some results failed in: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
