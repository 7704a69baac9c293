"""What each kind of component must satisfy, in the order of checking, and how to mend a failure."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mdbench.core.component import Component
from mdbench.core.dataset import Dataset
from mdbench.core.metric import Metric
from mdbench.core.model import Model
from mdbench.core.protocol import Protocol
from mdbench.core.similarity import Similarity
from mdbench.verification import behaviour, declarations, evaluation, producers
from mdbench.verification.audit import audit
from mdbench.verification.subject import Subject


@dataclass(frozen=True)
class Requirement:
    name: str
    check: Callable[[Subject], str | None]
    """Raises MdbenchError to fail, or Skip if it cannot tell. It may return a remark."""
    remedy: str
    after: str | None = "output"
    """A requirement that must be met for this one to mean anything."""


def _in_worker(check: Callable[[Any], str | None]) -> Callable[[Subject], str | None]:
    return lambda subject: subject.call(check)


_OUTPUT_REMEDIES = {
    "model": "A fit must give a miRNAs x diseases matrix that is finite outside the training "
    "pairs, whatever the dataset, from the inputs that `needs` declares.",
    "similarity": "`compute` must return `Part.of(matrix)` for each of `axes`: square, symmetric "
    "and finite, with NaN where it is undefined.",
    "dataset": "`load` must return a `Data` with names as text and 0-based pairs.",
    "protocol": "`splits` must yield splits with distinct names, in which training pairs, held-out "
    "pairs and candidates do not overlap.",
    "metric": "`measure` must return one finite number, or raise `mdbench.Skip`.",
    "analysis": "`run` must return bytes by relative file name, index.html among them.",
}
_INPUTS = Requirement(
    "inputs",
    behaviour.leaves_inputs_alone,
    "Inputs are shared between fits. Work on a copy: `matrix = train.associations.copy()`.",
    after=None,
)
_REPEATABLE = Requirement(
    "repeatable",
    behaviour.is_repeatable,
    "Draw all randomness from the seed that you are given (`train.rng()`, `train.seed`), pass it "
    "to every library, and keep nothing from one call to the next.",
)
_WORKER = Requirement(
    "worker",
    behaviour.agrees_across_workers,
    "Rely on nothing that differs between processes, such as a process id, an address in memory "
    "or a random number drawn at import, nor on the order of the pieces of `train.map`.",
    after="repeatable",
)
_STATE = Requirement(
    "state",
    behaviour.keeps_no_state,
    "Keep nothing on the object, the class, a global or the disk between calls: one split's "
    "training pairs are another's answers.",
    after="worker",
)
_COLD = Requirement(
    "cold",
    behaviour.copes_with_cold_entities,
    "Any split can leave a miRNA or a disease with no training pair. Guard divisions by a degree "
    "or a norm, as in `np.maximum(degree, 1)`.",
)
_TINY = Requirement(
    "tiny",
    behaviour.copes_with_tiny_data,
    "Cap ranks and neighbour counts at the data's size, or raise `mdbench.Skip` with a reason.",
)
_OPTIONAL = Requirement(
    "optional",
    _in_worker(declarations.does_without_wanted),
    "A dataset may lack what `wants` lists. Use `train.side.get(name)`, or move it to `needs`.",
)
_COLD_START = Requirement(
    "abilities",
    _in_worker(declarations.ranks_new_entities),
    "Withdraw the declaration, so that such protocols skip it, or carry scores over from similar "
    "entities.",
    after="cold",
)
_IGNORES_SEED = Requirement(
    "seed",
    _in_worker(declarations.ignores_seed),
    "Withdraw the declaration. A protocol with one split then needs `seeds` in the suite.",
    after="repeatable",
)
_SHORTCUT = Requirement(
    "shortcut",
    _in_worker(declarations.resumes_faithfully),
    'Make `resume` fit the view that it is given, or declare `leave_one_out = "refit"`.',
    after="repeatable",
)
_IGNORES_PAIRS = Requirement(
    "abilities",
    _in_worker(declarations.ignores_pairs),
    "Remove `uses_pairs = False`.",
    after="repeatable",
)
_LEAKS = Requirement(
    "leaks",
    audit,
    "Take pairs and similarities from `train` alone (a program: from input/), never from a copy "
    "of the dataset or a saved kernel, and include no such file. Other knowledge of the entities "
    "belongs in side data.",
    after=None,
)
_HOLDS_OUT = Requirement(
    "abilities",
    _in_worker(evaluation.holds_out_as_declared),
    "Make `new_disease` and `new_mirna` true to it.",
)
_DIRECTION = Requirement(
    "direction",
    _in_worker(evaluation.higher_is_better),
    "Reports take higher as better. Negate a loss, and give ties part of the credit.",
)
_SIDE = Requirement(
    "side",
    _in_worker(producers.has_sound_side_data),
    "Side data is an array of numbers or text with a row for each miRNA or disease. "
    "Whatever is computed from the pairs must say `independent=False`.",
)


def requirements_of(component: Component) -> list[Requirement]:
    remedy = _OUTPUT_REMEDIES[component.kind]
    output = Requirement("output", behaviour.gives_valid_output, remedy, after=None)
    for_any_input = [output, _INPUTS, _REPEATABLE, _WORKER, _STATE]
    match component:
        case Model() | Similarity():
            return [*for_any_input, _COLD, _TINY, *_declared_by(component), _LEAKS]
        case Protocol():
            return [*for_any_input, _TINY, _HOLDS_OUT]
        case Metric():
            return [*for_any_input, _TINY, _DIRECTION]
        case Dataset():
            return [output, _REPEATABLE, _WORKER, _SIDE]
        case _:
            return [output, _REPEATABLE, _WORKER]


def _declared_by(component: Model | Similarity) -> list[Requirement]:
    _, wants = component.inputs()
    declared = [_OPTIONAL] if wants else []
    if isinstance(component, Similarity):
        return declared if component.uses_pairs else [*declared, _IGNORES_PAIRS]
    if component.new_disease or component.new_mirna:
        declared.append(_COLD_START)
    if component.deterministic and not component.external:
        declared.append(_IGNORES_SEED)
    if component.leave_one_out != "refit":
        declared.append(_SHORTCUT)
    return declared
