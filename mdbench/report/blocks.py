"""The blocks of each section of a report."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from mdbench.drawing.table import Table, marked
from mdbench.report import comparison_tables as tables
from mdbench.report.ablation import ablation_answer, ablation_tables
from mdbench.report.answers.best import grid_answer
from mdbench.report.answers.datasets import datasets_answer
from mdbench.report.answers.focus import answer
from mdbench.report.charts import Plots
from mdbench.report.classification_table import threshold_tables
from mdbench.report.comparison import (
    KEY,
    across_datasets,
    comparisons,
    grouped,
    marks_of_all,
)
from mdbench.report.overview import Overview, has_overview
from mdbench.report.paths import comparison_stem, ranks_stem
from mdbench.report.plots import Plotter
from mdbench.report.run_tables import leak_table, mean_ranks
from mdbench.results.results import Results

_CURVES = "Mean curves over splits, and the breakdowns that apply to this protocol."
_GRID = "Means on the test folds. The best point is not a tuned result."
_RANKS = "Mean ranks across datasets. A bar joins methods that the tests cannot tell apart."


@dataclass(frozen=True)
class Block:
    """A heading and what stands under it."""

    title: str = ""
    marks: Sequence[str] = ()
    sentences: Sequence[str] = ()
    notes: Sequence[str] = ()
    terms: Mapping[str, str] = field(default_factory=dict)
    """The meanings of the words that first appear here."""
    anchor: str = ""
    """The same on an answer and on the block that has its figures."""
    tables: Sequence[Table] = ()
    figure: str = ""
    """The path of a figure, less its suffix."""
    explanation: str = ""
    """What the figure shows."""
    curves: Plots | None = None
    """The charts of the figure. The page draws these in its place."""
    headline: str = ""
    """The metric that their legend gives."""
    folds: Mapping[str, str] = field(default_factory=dict)
    """The names of the figures of single splits, by stem."""
    training: Plots | None = None
    details: Sequence[Table] = ()
    """Tables that the page folds away, and that Markdown leaves to the files."""

    training_caption: ClassVar[str] = (
        "What each model logged as it trained on the first splits, at about 60 steps a fit. "
        "A split has several lines if its fit trained more than once."
    )

    @property
    def caption(self) -> str:
        return f"{marked(self.title, self.marks)}. {self.explanation}"


class Blocks:
    def __init__(
        self, results: Results, figures: Mapping[str, bytes], shown: Sequence[str]
    ) -> None:
        self._results, self._figures = results, figures
        self._plotter = Plotter(results, shown)
        self._found = found = comparisons(results, shown)
        self.whole = comparisons(results) if shown else found
        """With every method and grid, whichever are shown."""
        self.comparisons = [comparison for comparison in found if not comparison.grid]
        self._warm, self._times = grouped(results.warm), grouped(results.times)
        self._calls = grouped(results.thresholds)
        self._ranks = grouped(results.ranks, ["similarity", "protocol"])
        self._variants = grouped(results.ablations, ["dataset", "reference_similarity", "protocol"])

    def overview(self) -> Iterator[Block]:
        if has_overview(self.comparisons):
            overview = Overview(self.comparisons)
            title, sentences = "Which methods beat counting?", list(overview.sentences())
            yield Block(title, overview.shared, sentences, tables=[overview.table()])

    def answers(self) -> list[Block]:
        """What holds across datasets, and then each comparison. Leaking recipes come last."""
        cards = [*self._across_datasets(), *self._of_comparisons()]
        return [card for _, card in sorted(cards, key=lambda card: card[0])]

    def _across_datasets(self) -> Iterator[tuple[bool, Block]]:
        for (similarity, protocol), ranks in self._ranks.items():
            parts = across_datasets(self.whole, similarity, protocol)
            marks, title = marks_of_all(parts), f"Across datasets · {protocol} · {similarity}"
            sentences = list(datasets_answer(ranks, parts, marks))
            anchor = ranks_stem(similarity, protocol)
            card = Block(title, marks.shared, sentences, marks.notes, anchor=anchor)
            yield any(part.leaks for part in parts), card

    def _of_comparisons(self) -> Iterator[tuple[bool, Block]]:
        leaks = grouped(self._results.leaks)
        # A leaking recipe that was run only to measure leaks has no section of its own. Its rows go
        # with the matching leak-free recipe.
        comparisons = {comparison.key: comparison for comparison in self.comparisons}
        for (dataset, similarity, protocol), rows in list(leaks.items()):
            if (dataset, similarity, protocol) not in comparisons:
                leaks[dataset, rows[0].honest_recipe, protocol] = rows
        # If a suite has nothing but a grid and the floors, only the grid gets a section.
        grids = {each.key for each in self._found if each.grid}
        grids -= {key for key, comparison in comparisons.items() if not comparison.only_floors}
        for each in (each for each in self._found if bool(each.grid) == (each.key in grids)):
            if each.grid:
                sentences = list(grid_answer(each))
            else:
                sentences = answer(each, self._warm.get(each.key, []), leaks.get(each.key, []))
                if variants := self._variants.get(each.key):
                    sentences += ablation_answer(each, variants)
            marks, anchor = each.marks, comparison_stem(each)
            yield each.leaks, Block(each.title, marks.shared, sentences, marks.notes, anchor=anchor)

    def leaderboards(self) -> Iterator[Block]:
        results, plotter = self._results, self._plotter
        commonest = (
            results.diseases.sort_values(["pairs", "disease"], ascending=[False, True])
            .groupby([*KEY, "model"], sort=False)
            .head(tables.SHOWN_DISEASES)
        )
        hits, bands, diseases = map(grouped, (results.hits, results.bands, commonest))
        for each in self.comparisons:
            key, curves, training = each.key, plotter.curves(each), plotter.training(each)
            folds = {
                stem: f"{model}: {chart.title}"
                for model in each.models
                for chart in curves.charts
                if (
                    stem := self._drawn(
                        comparison_stem(each, model, chart.name, folder="figures/folds")
                    )
                )
            }
            yield Block(
                each.title,
                each.marks.shared,
                anchor=comparison_stem(each),
                tables=[
                    tables.leaderboard(each),
                    *threshold_tables(each, self._calls.get(key, [])),
                ],
                headline=each.metrics[0],
                figure=self._drawn(comparison_stem(each)),
                explanation=_CURVES,
                curves=curves if curves.charts else None,
                folds=folds,
                training=training if training.charts else None,
                details=[
                    tables.seed_spread(each),
                    tables.paired_tests(each),
                    tables.without_cold_pairs(each, self._warm.get(key, [])),
                    tables.hits_at_k(each, hits.get(key, [])),
                    *tables.degree_bands(each, bands.get(key, [])),
                    *tables.per_disease(each, diseases.get(key, []), results.measured_in),
                    tables.run_times(each, self._times.get(key, [])),
                ],
            )

    def ablations(self) -> Iterator[Block]:
        for each in self.comparisons:
            if variants := self._variants.get(each.key):
                own = ablation_tables(each, self.whole, variants)
                yield Block(each.title, each.marks.shared, tables=own[:1], details=own[1:])

    def leaks(self) -> Iterator[Block]:
        for leaks in grouped(self._results.leaks).values():
            table = leak_table(leaks, self.comparisons)
            yield Block(" · ".join(table.scope.values()), table.marks, tables=[table])

    def ranks(self) -> Iterator[Block]:
        for (similarity, protocol), ranks in self._ranks.items():
            marks = marks_of_all(across_datasets(self.whole, similarity, protocol))
            stem = ranks_stem(similarity, protocol)
            yield Block(
                f"{protocol} · {similarity}",
                marks.shared,
                anchor=stem,
                tables=[mean_ranks(ranks, marks)],
                figure=self._drawn(stem),
                explanation=_RANKS,
            )

    def grids(self) -> Iterator[Block]:
        for grid in (each for each in self._found if each.grid):
            yield Block(
                grid.title,
                grid.marks.shared,
                anchor=comparison_stem(grid),
                tables=[tables.leaderboard(grid)],
                figure=self._drawn(comparison_stem(grid)),
                explanation=_GRID,
                details=[
                    *threshold_tables(grid, self._calls.get(grid.key, [])),
                    tables.seed_spread(grid),
                    tables.run_times(grid, self._times.get(grid.key, [])),
                ],
            )

    def _drawn(self, stem: str) -> str:
        return stem if f"{stem}.svg" in self._figures else ""
