"""The page of candidates."""

from collections.abc import Sequence
from importlib.resources import files

from mdbench.core.analysis import STRONG_WEIGHTS
from mdbench.drawing import render_page
from mdbench.prediction import wording
from mdbench.prediction.back_test import FLOORS
from mdbench.prediction.listing import Listing, by_rank, not_counted, records
from mdbench.prediction.names import NOUNS
from mdbench.prediction.why import LEAD_INS


def candidates_page(title: str, lists: Sequence[Listing], **context: object) -> bytes:
    template = files(__package__).joinpath("candidates.html").read_text(encoding="utf-8")
    return render_page(
        template,
        title,
        lists=lists,
        back_tested=any(len(each.back_test) for each in lists),
        records=records,
        by_rank=by_rank,
        not_counted=not_counted,
        wording=wording,
        strong_weights=STRONG_WEIGHTS,
        floors=FLOORS,
        nouns=NOUNS,
        lead_ins=LEAD_INS,
        **context,
    )
