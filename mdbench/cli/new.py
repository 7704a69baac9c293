"""mdbench new"""

import shlex
from pathlib import Path

import click

import mdbench
from mdbench.drawing.terminal import say


@click.command("new")
@click.argument("kind", type=click.Choice(["model", "similarity", "dataset"]))
@click.argument("name")
@click.option("--out", type=Path, metavar="DIR", help="An empty or new folder. [default: ./NAME]")
def command(kind: str, name: str, out: Path | None) -> None:
    """Start an installable package with a working component, a suite and tests."""
    folder = mdbench.new(kind, name, out)
    steps = [f"cd {shlex.quote(str(folder))}", "pip install -e .", f"mdbench verify {name}"]
    say("\n  ".join([f"Wrote the {kind} '{name}'. Next:", *steps, "mdbench run"]))
