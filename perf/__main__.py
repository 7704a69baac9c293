"""Prints each benchmark as a Markdown table, and can write it into the pages of reports/."""

import platform
import re
from pathlib import Path

import click
from threadpoolctl import threadpool_info, threadpool_limits

from perf import audits, calibration, components, features, networks, runs
from perf.timing import DATASETS, print_table

SECTIONS = {
    section.__name__: section
    for section in (
        *(
            components.pmfmda,
            runs.pmfmda_split,
            components.sweeps,
            components.models,
            components.similarities,
        ),
        *(components.protocols, components.loaders, components.harness, networks.networks),
        *(runs.loocv, runs.seven, runs.mdstack, runs.memory, runs.workers, runs.suites, runs.scale),
        *(
            features.features,
            features.clean_process,
            features.small_datasets,
            features.report,
            features.join,
        ),
        *(calibration.calibration, calibration.power),
        *(calibration.other_metrics, calibration.thresholds),
        *(audits.honest_inputs, audits.leaking_matrices, audits.leaking_features),
        *(audits.honest_shuffles, audits.cheating_shuffles),
    )
}


@click.command()
@click.argument("sections", nargs=-1, type=click.Choice(list(SECTIONS)))
@click.option("--data", multiple=True, type=click.Choice(list(DATASETS)), help="[default: all]")
@click.option("--model", multiple=True, help="Limit the `models` section to these.")
@click.option("--write", is_flag=True, help="Also renew the tables of these sections in reports/.")
def main(
    sections: tuple[str, ...], data: tuple[str, ...], model: tuple[str, ...], write: bool
) -> None:
    """Time mdbench beside its baselines. Leave the machine otherwise idle."""
    blas = next(each for each in threadpool_info() if each["user_api"] == "blas")
    print(platform.machine(), blas["internal_api"], blas["version"], blas.get("architecture", ""))
    with threadpool_limits(1):
        for name in sections or SECTIONS:
            print(f"\n## {SECTIONS[name].__doc__}\n")
            only = [model] if name == "models" else []
            table = print_table(SECTIONS[name](data or list(DATASETS), *only))
            if write:
                _write(name, table)


def _write(section: str, table: str) -> None:
    passage = re.compile(rf"(<!-- measured: {section} -->\n).*?(<!-- end -->)", re.S)
    for page in Path(__file__).parents[1].glob("reports/*.md"):
        text = passage.sub(lambda old: f"{old[1]}\n{table}\n\n{old[2]}", page.read_text("utf-8"))
        page.write_text(text, "utf-8")


main()
