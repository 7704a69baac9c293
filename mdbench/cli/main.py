"""The `mdbench` command. Each other module here that has a `command` is a subcommand."""

import gc
import importlib
import io
import pkgutil
import sys
from pathlib import Path
from typing import Any

import click

from mdbench.core.atomic import write_atomically
from mdbench.drawing.terminal import say
from mdbench.errors import InputError, MdbenchError, describe

_INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules([str(Path(__file__).parent)])
        return sorted(
            {module.name for module in modules} - {"main", "options", "printed_candidates"}
        )

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"mdbench.cli.{cmd_name}").command
        return command

    def main(self, *arguments: Any, **options: Any) -> Any:
        # Redirected on Windows, or under an old locale, output has an encoding that lacks "β".
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        # At Python's default, a tenth of a rerun goes on searching imported modules for garbage.
        gc.set_threshold(50_000)
        return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except MdbenchError as error:
            say(f"Error: {error}{_logged(error.trace)}", err=True)
            ctx.exit(2 if isinstance(error, InputError) else 1)
        except SystemExit as error:  # A plugin's, which must not pass for success.
            say(f"Error: {describe(error)}", err=True)
            ctx.exit(1)
        except KeyboardInterrupt:
            how = " with --reuse" if ctx.invoked_subcommand in ("run", "check") else ""
            say(f"Interrupted. Finished work is kept: run it again{how} to go on.", err=True)
            ctx.exit(_INTERRUPTED)


def _logged(trace: str) -> str:
    """Keep a plugin's whole traceback, and say where."""
    from mdbench.core.sources import user_cache

    if not trace:
        return ""
    try:
        write_atomically(log := user_cache() / "failure.log", trace.encode(errors="replace"))
    except OSError:
        return f"\n{trace}"
    return f"\nTraceback: {log}"


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mdbench-mirna", prog_name="mdbench")
def main() -> None:
    """Compare miRNA-disease association methods, without leaks and repeatably."""
