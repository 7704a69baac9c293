"""Asking, in one round, everything that a file or a folder leaves in doubt."""

import json
import shlex
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from mdbench import InputError
from mdbench.tables import Question
from mdbench_plugins.datasets.file.file_options import FileOptions

_MOST_QUESTIONS = 8


def answered[File: FileOptions](file: File, answer: Mapping[str, Any]) -> File:
    given = {name: getattr(file, name) for name in file.model_fields_set}
    return type(file)(**given | {**answer})


def with_questions[File: FileOptions, Result](
    read: Callable[[File], Result], file: File
) -> tuple[Result | None, list[Question]]:
    """What `read` gives if each question gets its first answer, and those questions."""
    questions: list[Question] = []
    while len(questions) < _MOST_QUESTIONS:
        try:
            return read(file), questions
        except Question as question:
            questions.append(question)
            if not question.answers or answered(file, question.answers[0]) == file:
                break
            file = answered(file, question.answers[0])
        except InputError:
            if not questions:
                raise
            break  # The first answer may have been the wrong one.
    return None, questions


def asking[File: FileOptions, Result](read: Callable[[File], Result], file: File) -> Result:
    result, questions = with_questions(read, file)
    if questions or result is None:
        raise InputError("\n".join(line for each in questions for line in question_lines(each)))
    return result


def question_lines(question: Question) -> list[str]:
    return [str(question), *(f"  {flags(answer)}" for answer in question.answers)]


def flags(options: Mapping[str, Any]) -> str:
    """Options as `mdbench inspect` takes them, ready to paste."""
    return " ".join(
        f"--{name.replace('_', '-')} {shlex.quote(word)}"
        for name, value in options.items()
        for word in _words(name, value)
    )


def _words(name: str, value: Any) -> Iterator[str]:
    if name != "where":
        yield value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        return
    for column, kept in value.items():
        yield from (f"{column}={each}" for each in ([kept] if isinstance(kept, str) else kept))
