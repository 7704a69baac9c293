"""What every plugin class has in common."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib.metadata import distributions
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationInfo,
)
from pydantic.json_schema import SkipJsonSchema

from mdbench.core.sources import Source, files_in


def _beside_suite(path: Path, info: ValidationInfo) -> Path:
    folder: Path | None = (info.context or {}).get("folder", Path.cwd())
    if folder is None:
        raise ValueError("a path in joined results is not followed")
    return (folder / path.expanduser()).absolute()


SuitePath = Annotated[Path, AfterValidator(_beside_suite)]
"""A path parameter. A relative one starts at the suite file's folder."""


class Component(BaseModel):
    """A plugin class. Its annotated fields are its parameters, and are validated."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    kind: ClassVar[str]
    name: ClassVar[str]
    """What suites call it."""
    title: ClassVar[str]
    """What print calls it, such as "Unseen papers". It is not inherited, and defaults to `name`."""
    citation: ClassVar[str] = ""
    """BibTeX for the method or the data."""
    libraries: ClassVar[tuple[str, ...]] = ()
    """Optional distributions that it imports. Without them it is listed, and names them."""

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        # Pydantic keeps the locals of a defining function, which would travel to workers too.
        cls.__pydantic_parent_namespace__ = None

    @property
    def default_label(self) -> str:
        """What results call this component when the suite gives it no label."""
        return self.name

    def methods_phrase(self) -> str:
        """Its words in the methods text. Without them, the text uses its docstring and settings.

        A protocol completes "Under kfold, ...", a metric "We measured ...", a similarity "miRNAs
        were compared by ...", and a model "mine is ...".
        """
        return ""

    def files(self) -> Sequence[Path | Source]:
        """The files that this component reads. They are checksummed, and sent to a cluster."""
        return ()

    def parameters(self) -> dict[str, Any]:
        """Every parameter, as JSON values."""
        return self.model_dump(mode="json")


def entry_of(component: Component) -> dict[str, Any]:
    """`component` as a suite would declare it."""
    return {"name": component.name, **component.parameters()}


def description_of(component: Component) -> dict[str, str]:
    """What the manifest keeps, so that a report can be redrawn without the plugin."""
    title = vars(type(component)).get("title", component.name)
    return {"title": title, "phrase": component.methods_phrase()}


def how_to_install(component: type[Component]) -> str:
    """A sentence on the `libraries` that are missing, or "" if none is."""
    missing = [name for name in component.libraries if not any(distributions(name=name))]
    return f"To use it, run `pip install {' '.join(missing)}`." if missing else ""


Guard = Callable[[Component, Callable[[], Any]], Any]
"""Does some work of a component's, perhaps in another process, and returns its result."""


def unguarded(component: Component, work: Callable[[], Any]) -> Any:
    return work()


EntityOrder = Literal["file", "any"]
_SOURCE_CODE = re.compile(
    r"\.(py|pyx|ipynb|r|m|jl|sh|bash|bat|cmd|ps1|pl|awk"
    r"|rb|lua|js|java|scala|go|rs|c|cc|cpp|cu|h|hpp|f|f90)",
    re.IGNORECASE,
)


def _is_source_code(file: Path | Source) -> bool:
    if isinstance(file, Source):
        file = Path(file.file)
    elif file.is_dir():
        return all(map(_is_source_code, files_in(file)))
    return bool(_SOURCE_CODE.fullmatch(file.suffix))


class Consumer(Component):
    """A component that is handed a training view, and sees only the inputs that it declares."""

    needs: ClassVar[tuple[str, ...]] = ()
    """Inputs that it cannot work without: "similarities", or names of side data."""
    wants: ClassVar[tuple[str, ...]] = ()
    """Side data that it uses where a dataset has it."""

    entity_order: SkipJsonSchema[EntityOrder | None] = Field(None, exclude=True, repr=False)
    """For the host: its entry's `order`, under a name that its own parameters will not have."""

    def parameters(self) -> dict[str, Any]:
        order = {"order": self.entity_order} if self.entity_order else {}
        return order | super().parameters()

    def data_files(self) -> Sequence[Path | Source]:
        """Those of `files` that are not source code, and so may have a row for each entity."""
        return [file for file in self.files() if not _is_source_code(file)]

    def needs_file_order(self) -> bool:
        """Whether it must see the entities in the dataset's own order."""
        return self.entity_order == "file"

    def inputs(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """`needs` and `wants`. Override this if they depend on parameters."""
        return self.needs, self.wants


def nested(value: object) -> Iterator[Component]:
    """The components in `value`, and those among their parameters, however deep."""
    if isinstance(value, Component):
        yield value
    if isinstance(value, BaseModel):
        value = vars(value)
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple | set | frozenset):
        for item in value:
            yield from nested(item)


def declared_paths(value: object) -> list[Path]:
    """The files and folders on this machine that the components in `value` say they read."""
    return [file for each in nested(value) for file in each.files() if isinstance(file, Path)]
