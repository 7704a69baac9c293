"""A YAML file, and the line on which each of its values stands."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from mdbench.errors import InputError
from mdbench.suite.problems import Place
from mdbench.tables.reading import read_text

MAX_BYTES = 1_000_000
MAX_DEPTH = 32
MAX_VALUES = 100_000


class Loader(yaml.SafeLoader):
    """The safe loader, with numbers and dates read as a suite's author means them."""


def _number(loader: Loader, node: yaml.ScalarNode) -> object:
    if ":" in node.value:
        return node.value
    return yaml.SafeLoader.yaml_constructors[node.tag](loader, node)


# YAML 1.1 reads 1e-3 as text, the ratio 1:1 as 61, and a label such as 2019-01-01 as a date.
Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"^[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+$"), "-+.0123456789"
)
for _kind in ("int", "float"):
    Loader.add_constructor(f"tag:yaml.org,2002:{_kind}", _number)
Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


@dataclass
class _OpenCollection:
    anchor: str | None
    values_before: int
    deepest_level: int


class Document:
    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            raise InputError(f"{path}: there is no such file. Give the path of a suite file.")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: it is past the limit of {MAX_BYTES:,} bytes. Split it.")
        content = read_text(path)
        try:
            self._check_limits(content)
            loader = Loader(content)
            self._root = loader.get_single_node()
            self._check_keys(self._root)
            self.content: Any = loader.construct_document(self._root) if self._root else None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            advice = "Check the brackets and quotes, and indent with spaces."
            raise self.error(line, f"This is not valid YAML: {error.problem}. {advice}") from None
        except (yaml.YAMLError, ValueError) as error:
            reason = str(error).splitlines()[0]
            raise InputError(f"{path}: {reason}. Save it as plain YAML text in UTF-8.") from None

    def error(self, line: int, message: str) -> InputError:
        return InputError(f"{self.path}, line {line}: {message}")

    def line_of(self, place: Place) -> int:
        """The line of the deepest part of `place` that the file has."""
        node, line = self._root, 1
        for step in place:
            if isinstance(node, yaml.SequenceNode) and isinstance(step, int):
                marked = node = node.value[step]
            elif isinstance(node, yaml.MappingNode) and (
                found := [pair for pair in node.value if pair[0].value == str(step)]
            ):
                marked, node = found[-1]
            else:
                continue
            line = marked.start_mark.line + 1
        return line

    def _check_limits(self, content: str) -> None:
        """Measure the document with its aliases written out, without building it."""
        anchored: dict[str | None, tuple[int, int]] = {}  # The size and depth of each.
        opened: list[_OpenCollection] = []
        values = 0
        for event in yaml.parse(content, Loader):
            level = len(opened)
            if isinstance(event, yaml.AliasEvent):
                inside = any(each.anchor == event.anchor for each in opened)
                size, depth = (MAX_VALUES, 0) if inside else anchored.get(event.anchor, (1, 0))
                values, level = values + size, level + depth
            elif isinstance(event, yaml.ScalarEvent):
                size = 1 + len(event.value) // 100
                values, anchored[event.anchor] = values + size, (size, 0)
            elif isinstance(event, yaml.CollectionStartEvent):
                opened.append(_OpenCollection(event.anchor, values, level + 1))
                values, level = values + 1, level + 1
            elif isinstance(event, yaml.CollectionEndEvent):
                closed = opened.pop()
                level = closed.deepest_level
                anchored[closed.anchor] = (values - closed.values_before, level - len(opened))
            if opened:
                opened[-1].deepest_level = max(opened[-1].deepest_level, level)
            if level > MAX_DEPTH or values > MAX_VALUES:
                raise self.error(
                    event.start_mark.line + 1 if event.start_mark else 1,
                    f"With its aliases written out, the file is past the limit of {MAX_DEPTH} "
                    f"levels of nesting or {MAX_VALUES:,} values. Simplify it.",
                )

    def _check_keys(self, node: yaml.Node | None) -> None:
        if isinstance(node, yaml.SequenceNode):
            for item in node.value:
                self._check_keys(item)
        elif isinstance(node, yaml.MappingNode):
            lines: dict[str, int] = {}
            for key, value in node.value:
                name, line = str(key.value), key.start_mark.line + 1
                if name in lines:
                    first = f"The key '{name}' is a duplicate of the one on line {lines[name]}."
                    raise self.error(line, f"{first} Remove one.")
                lines[name] = line
                self._check_keys(value)
