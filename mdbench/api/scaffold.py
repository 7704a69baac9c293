"""Writing an installable package with a working component, a suite and tests."""

import re
from pathlib import Path

from mdbench.errors import InputError, suggest
from mdbench.host.registry import Registry

_HOOKS = {"model": "models", "similarity": "similarities", "dataset": "datasets"}
_MAX_NAME = 40


def new(kind: str, name: str, out: str | Path | None = None, *, torch: bool = False) -> Path:
    """Write a package for a new model, similarity or dataset into `out`, by default ./NAME.

    With `torch`, the model is a graph network.
    """
    import jinja2

    _check_name(kind, name)
    if torch and kind != "model":
        raise InputError(f"--torch is for a model, not a {kind}. Leave it out.")
    folder = Path(name if out is None else out)
    words = re.split("[-_]", name)
    module = "_".join(["mdbench", kind, *words])
    templates = {
        "README.md": "README.md",
        "pyproject.toml": "pyproject.toml",
        "benchmarks.yaml": "benchmarks.yaml",
        ".gitignore": "gitignore",
        f"src/{module}/__init__.py": "hook.py",
        f"src/{module}/{kind}.py": "network.py" if torch else f"{kind}.py",
        f"tests/test_{kind}.py": "test.py",
    }
    if kind == "dataset":
        templates[f"src/{module}/pairs.csv"] = "pairs.csv"
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    class_name = "".join(word.capitalize() for word in [*words, kind])
    values = {"kind": kind, "name": name, "module": module, "cls": class_name, "hook": _HOOKS[kind]}
    try:
        if folder.exists() and any(folder.iterdir()):
            raise InputError(f"{folder} is not empty. Choose another name, or a folder with --out.")
        for place, template in templates.items():
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            text = environment.get_template(f"{template}.jinja").render(values, torch=torch)
            (folder / place).write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}. Choose a folder with --out.") from error
    return folder


def _check_name(kind: str, name: str) -> None:
    if kind not in _HOOKS:
        raise InputError(f"There is no template for '{kind}'. {suggest(kind, _HOOKS)}")
    if len(name) > _MAX_NAME or not re.fullmatch("[a-z][a-z0-9]*([-_][a-z0-9]+)*", name):
        raise InputError(
            f"{name[:60]!r} cannot be a name. Start with a letter, and use at most {_MAX_NAME} "
            "lower-case letters, digits and hyphens, as in my-method."
        )
    if name in Registry().classes(kind):
        raise InputError(f"A {kind} called '{name}' is already installed. Choose another name.")
