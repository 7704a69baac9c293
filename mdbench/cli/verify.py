"""mdbench verify"""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from mdbench.cli.options import device_option, parse_option, plugin_option
from mdbench.drawing.terminal import say
from mdbench.errors import InputError

_STYLE = {
    "passed": ("passed", None),
    "failed": ("FAILED", "red"),
    "not run": ("NOT RUN", "yellow"),
}


@click.command("verify")
@click.argument("name")
@plugin_option
@click.option(
    "--set", "parameters", multiple=True, metavar="KEY=VALUE", help="A parameter, in YAML."
)
@click.option("--file", type=Path, metavar="FILE", help="Take NAME as a label in this suite file.")
@click.option("--suite", metavar="NAME", help="The suite in --file. [default: the first]")
@click.option("--kind", metavar="KIND", help="model, similarity and so on, if NAME is ambiguous.")
@click.option(
    "--dataset",
    metavar="ENTRY",
    help="Real data for the leak audit, as a suite writes it. [default: hmdd2, if at hand]",
)
@device_option
def command(
    name: str,
    plugins: tuple[Path, ...],
    parameters: tuple[str, ...],
    file: Path | None,
    suite: str | None,
    kind: str | None,
    dataset: str | None,
    device: str,
) -> None:
    """Check that a component keeps its contract, and audit it for leaked labels."""
    from mdbench.verification.verifier import findings, prepared

    if file and parameters:
        raise InputError(f"--set cannot change an entry of --file. Edit it in {file}.")
    if suite and not file:
        file = Path("benchmarks.yaml")
    entry = {**dict(map(_parameter, parameters)), "name": name} if parameters else name
    real = parse_option(dataset, "--dataset") if dataset else None
    statuses: dict[str, str] = {}
    with prepared(entry, plugins, real, kind, file, suite, device) as (component, facilities):
        say(f"Verifying the {component.kind} '{name}'")
        for check, status, detail, remedy in findings(component, facilities):
            word, colour = _STYLE[status]
            say(f"  {check:<11} {word:<8} {detail}".rstrip(), colour)
            if remedy:
                say(f"  {'':<11} To mend: {remedy}")
            statuses[check] = status
    counts = Counter(statuses.values())
    say(", ".join(f"{counts[status]} {status}" for status in _STYLE) + ".")
    if statuses.get("leaks") == "not run":
        say("The leak audit was not run, so leaks have not been ruled out.", "yellow")
    if counts["failed"] or statuses["output"] != "passed":
        raise click.exceptions.Exit(1)


def _parameter(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--set {text}: write it as KEY=VALUE.")
    return key, parse_option(value, f"--set {key}")
