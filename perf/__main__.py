"""Prints each benchmark as a Markdown table."""

import platform

import click
from threadpoolctl import threadpool_info, threadpool_limits

from perf import calibration, components, features, networks, runs
from perf.timing import DATASETS, print_table

SECTIONS = {
    section.__name__: section
    for section in (
        *(components.pmfmda, components.sweeps, components.models, components.similarities),
        *(components.protocols, components.loaders, components.harness, networks.networks),
        *(runs.loocv, runs.seven, runs.mdstack, runs.memory, runs.workers, runs.suites, runs.scale),
        *(features.features, features.clean_process, features.report, features.join),
        *(calibration.calibration, calibration.power),
        *(calibration.other_metrics, calibration.thresholds),
    )
}


@click.command()
@click.argument("sections", nargs=-1, type=click.Choice(list(SECTIONS)))
@click.option("--data", multiple=True, type=click.Choice(list(DATASETS)), help="[default: all]")
@click.option("--model", multiple=True, help="Limit the `models` section to these.")
def main(sections: tuple[str, ...], data: tuple[str, ...], model: tuple[str, ...]) -> None:
    """Time mdbench beside its baselines. Leave the machine otherwise idle."""
    blas = next(each for each in threadpool_info() if each["user_api"] == "blas")
    print(platform.machine(), blas["internal_api"], blas["version"], blas.get("architecture", ""))
    with threadpool_limits(1):
        for name in sections or SECTIONS:
            print(f"\n## {SECTIONS[name].__doc__}\n")
            only = [model] if name == "models" else []
            print_table(SECTIONS[name](data or list(DATASETS), *only))


main()
