"""The answer of one comparison, about the author's own method. If that loses, it says so first."""

from collections.abc import Iterator

from mdbench.report.answers.best import Answer
from mdbench.report.answers.gaps import gap_text, place_text
from mdbench.report.comparison import Comparison
from mdbench.report.explanations import counted
from mdbench.report.marks import Row


def answer(comparison: Comparison, warm: list[Row], leaks: list[Row]) -> list[str]:
    """About the focus, if the suite has one, and otherwise about the best."""
    focus, metric = comparison.focus, comparison.metrics[0]
    apart = [
        f"{model} has {metric} {row.mean:.4f}, but saw the file's order, so it is not ranked."
        for (model, label), row in comparison.figures.items()
        if label == metric and row.file_order
    ]
    ranked = [row.model for row in comparison.ranked(metric)]
    warm = [row for row in warm if row.model not in comparison.in_file_order]
    if focus in ranked:
        return [*FocusAnswer(comparison, warm, leaks).sentences(), *apart]
    sentences = [*(Answer(comparison, warm, leaks).sentences() if ranked else ()), *apart]
    if not focus or (focus, metric) in comparison.figures:
        return sentences
    return [f"{focus} has no {metric} here ({comparison.absence(focus)}).", *sentences]


class FocusAnswer(Answer):
    @property
    def subject(self) -> Row:
        return self.comparison.figures[self.comparison.focus, self.metric]

    def standing(self) -> Iterator[str]:
        own, name = self.subject, self.names(self.subject.model)
        rival = next(row for row in self.ranked if row.model != own.model)
        gap, figure = gap_text(own.mean - rival.mean), f"by {self.metric}, at {own.mean:.4f}"
        if own.mean > rival.mean:
            clear = "" if self.lead_by(self.metric) == "significant" else ", but has no clear lead"
            yield f"{name} is best {figure}{clear}."
            yield f"Its lead of {gap} over {self.names(rival.model)} {self.verdict(rival)}."
        elif own.mean == rival.mean:
            yield f"{name} is level with {self.names(rival.model)} {figure}, so it has no lead."
        else:
            yield f"{name} is not the best: it is {self.place(self.metric)} {figure}."
            best = f"The best is {self.names(rival.model)}, at {rival.mean:.4f}"
            yield f"{best}, and its lead of {gap} over {own.model} {self.verdict(rival)}."
        if len(self.ranked) > 2:
            yield from self.tally()

    def place(self, metric: str) -> str:
        own = self.comparison.figures[self.subject.model, metric]
        return place_text(own.mean, [row.mean for row in self.comparison.ranked(metric)])

    def tally(self) -> Iterator[str]:
        comparison, own = self.comparison, self.subject.model
        rivals = [row.model for row in self.ranked if row.model != own]
        tested = [model for model in rivals if comparison.gap(self.metric, own, model)]
        if not tested:
            return
        above = [model for model in tested if comparison.beats(self.metric, model, own)]
        below = [model for model in tested if comparison.beats(self.metric, own, model)]
        others = counted(len(rivals), "other model")
        sentences = [f"{own} is significantly ahead of {len(below)} of the {others}."]
        for opening, models in (
            ("It is significantly behind", above),
            ("The tests cannot tell it from", [m for m in tested if m not in above + below]),
            ("It was not tested against", [model for model in rivals if model not in tested]),
        ):
            if models:
                sentences.append(f"{opening} {self.names(*models)}.")
        yield " ".join(sentences)

    def against_floors(self) -> Iterator[str]:
        yield from super().against_floors()
        # If a floor is the best of all, the focus must be compared with it in words, once.
        for floor in self.comparison.floors.values():
            if floor not in {*self.told, self.subject.model} and floor in self.leaders(self.metric):
                yield next(self.against_floor(floor))

    def by_other_metrics(self, metrics: list[str]) -> str:
        return " ".join(map(self.by_metric, metrics))

    def by_metric(self, metric: str) -> str:
        focus, best = self.subject.model, self.comparison.ranked(metric)[0]
        if (own := self.comparison.figures.get((focus, metric))) is None:
            return f"It has no {metric}."
        sentence = f"By {metric}, {focus} is {self.place(metric)} ({own.mean:.4f}"
        if own.mean == best.mean:
            return f"{sentence}, {self.lead_by(metric)})."
        behind = (
            "significantly behind" if self.comparison.beats(metric, best.model, focus) else "behind"
        )
        return f"{sentence}), {behind} {self.names(best.model)} ({best.mean:.4f})."

    def without_cold_pairs(self) -> str:
        own = next((row for row in self.warm if row.model == self.subject.model), None)
        if own is None:
            return super().without_cold_pairs()
        by_auc = place_text(own.warm_auc, [row.warm_auc for row in self.warm])
        by_ap = place_text(own.warm_ap, [row.warm_ap for row in self.warm])
        return (
            f"With cold pairs left out, {own.model} is {by_auc} by auc ({own.warm_auc:.4f}) "
            f"and {by_ap} by ap ({own.warm_ap:.4f})."
        )
