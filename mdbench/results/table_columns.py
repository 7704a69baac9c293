"""The columns of every table of `Results`, which documents them, and their types."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

PAIRING = ["dataset", "similarity", "model", "protocol"]


def _columns(names: str, **types: str) -> dict[str, str]:
    """Each of `names` is text, unless it is listed under a type."""
    typed = {name: dtype for dtype, listed in types.items() for name in listed.split()}
    return {name: typed.get(name, "text") for name in names.split()}


_PAIRING = " ".join(PAIRING)
COLUMNS = {
    "table": _columns(
        f"{_PAIRING} metric mean std n status reason ci_low ci_high interval "
        "leaks simulated development external grid way dropped note "
        "untested supplied twins without_twins seeds seed_std optimistic file_order source",
        float64="mean std ci_low ci_high without_twins seed_std",
        int64="n dropped twins seeds",
        bool="leaks simulated development external supplied optimistic file_order",
    ),
    "splits": _columns(
        f"{_PAIRING} metric split value pairs tuned", float64="value", int64="pairs"
    ),
    "tests": _columns(
        f"{_PAIRING} metric against reference difference ci_low ci_high p p_holm test quoted",
        float64="difference ci_low ci_high p p_holm",
        bool="quoted",
    ),
    "ablations": _columns(
        f"{_PAIRING} metric kind change reference reference_similarity mean reference_mean "
        "difference ci_low ci_high p p_holm test reason",
        float64="mean reference_mean difference ci_low ci_high p p_holm",
    ),
    "seeds": _columns(f"{_PAIRING} metric split seed value", float64="value", int64="seed"),
    "thresholds": _columns(
        f"{_PAIRING} rule split seed threshold tp fp fn tn optimistic",
        float64="threshold",
        int64="seed tp fp fn tn",
        bool="optimistic",
    ),
    "matched": _columns(
        f"{_PAIRING} metric mean std n status reason ci_low ci_high interval untested "
        "without_twins p_holm",
        float64="mean std ci_low ci_high without_twins p_holm",
        int64="n",
    ),
    "leaks": _columns(
        f"{_PAIRING} metric honest_recipe leaking honest difference ci_low ci_high p test reason",
        float64="leaking honest difference ci_low ci_high p",
    ),
    "ranks": _columns(
        "similarity protocol metric model mean_rank datasets critical_difference friedman_p",
        float64="mean_rank critical_difference friedman_p",
        int64="datasets",
    ),
    "diseases": _columns(
        f"{_PAIRING} disease pairs degree auc ap", float64="degree auc ap", int64="pairs"
    ),
    "bands": _columns(
        f"{_PAIRING} side band pairs auc local_auc", float64="auc local_auc", int64="pairs"
    ),
    "hits": _columns(
        f"{_PAIRING} k hits precision recall", float64="hits precision recall", int64="k"
    ),
    "warm": _columns(
        f"{_PAIRING} cold_share auc warm_auc ap warm_ap",
        float64="cold_share auc warm_auc ap warm_ap",
    ),
    "curves": _columns(f"{_PAIRING} curve x y", float64="x y"),
    "split_curves": _columns(f"{_PAIRING} split curve x y", float64="x y"),
    "grid": _columns(f"{_PAIRING} grid point metric mean std", float64="mean std"),
    "times": _columns(
        f"{_PAIRING} records seconds seconds_per_record fits seconds_per_fit",
        float64="seconds seconds_per_record seconds_per_fit",
        int64="records fits",
    ),
    "histories": _columns(f"{_PAIRING} split step figure value", float64="value", int64="step"),
}


def from_columns(name: str, values: Mapping[str, Any]) -> pd.DataFrame:
    """The table `name`, with the same columns and types however many rows it has."""
    return pd.DataFrame(
        {
            column: pd.Series(values[column], dtype=str if dtype == "text" else dtype)
            for column, dtype in COLUMNS[name].items()
        }
    )
