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
@click.option("--torch", is_flag=True, help="Start a model as a graph network in PyTorch.")
def command(kind: str, name: str, out: Path | None, torch: bool) -> None:
    """Start an installable package with a working component, a suite and tests."""
    folder = mdbench.new(kind, name, out, torch=torch)
    steps = [f"cd {shlex.quote(str(folder))}", "pip install -e .", f"mdbench verify {name}"]
    say("\n  ".join([f"Wrote the {kind} '{name}'. Next:", *steps, "mdbench run"]))
