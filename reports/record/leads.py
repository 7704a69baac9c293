"""A method's lead over a floor or a rival, in words that always carry its interval."""

import math
from dataclasses import dataclass

from mdbench import Results
from mdbench.report.comparison import Comparison
from mdbench.report.table_parts import p_value
from mdbench.results.uncertainty import LEVEL

FLOORS = ("degree", "paper-count")


@dataclass(frozen=True)
class Lead:
    model: str
    reference: str
    mean: float
    reference_mean: float
    low: float = math.nan
    high: float = math.nan
    p_holm: float = math.nan

    @property
    def ratio(self) -> float:
        return self.mean / self.reference_mean

    @property
    def is_significant(self) -> bool:
        return self.mean > self.reference_mean and self.p_holm < LEVEL

    @property
    def gap(self) -> str:
        """The difference, with its 95% interval if it has one."""
        interval = "" if math.isnan(self.low) else f" [{self.low:+.3f}, {self.high:+.3f}]"
        return f"{self.mean - self.reference_mean:+.3f}{interval}"

    @property
    def verdict(self) -> str:
        if math.isnan(self.p_holm):
            return "not tested"
        return f"{'' if self.p_holm < LEVEL else 'not '}significant, {p_value(self.p_holm)}"

    def __str__(self) -> str:
        return f"{self.gap} against `{self.reference}`, {self.verdict}"


def leads(results: Results, protocol: str, metric: str) -> dict[str, Lead]:
    """By model, best first, under the leak-free recipe. The floors themselves have none."""
    here = f"protocol == '{protocol}' and metric == '{metric}' and similarity == 'leak-free'"
    means = results.table.query(f"{here} and status == 'ok'").set_index("model")["mean"]
    floor = means[means.index.isin(FLOORS)].idxmax()
    tests = results.tests.query(f"{here} and against == '{floor}'").set_index("model")
    tests = tests.reindex(means.index)[["ci_low", "ci_high", "p_holm"]]
    return {
        model: Lead(model, floor, mean, means[floor], *tests.loc[model])
        for model, mean in means.sort_values(ascending=False).items()
        if model not in FLOORS
    }


def lead_over_others(comparison: Comparison, model: str, metric: str) -> Lead:
    """Against the best of the other models, floors included."""
    rival = next(row for row in comparison.ranked(metric) if row.model != model)
    gap = comparison.gap(metric, model, rival.model)
    test = (gap.low, gap.high, gap.p) if gap else ()
    return Lead(model, rival.model, comparison.figures[model, metric].mean, rival.mean, *test)
