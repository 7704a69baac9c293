"""Three figures of baselines from Chen's group."""

from record.claims import expected
from record.section import Section
from record.stored import Stored


def leave_one_out(section: Section, stored: Stored) -> None:
    section.say("The figure was seen in an abstract. The restart of 0.2 is a third party's value.")
    section.findings(expected(stored, "chen", "local leave-one-out"))


def five_fold(section: Section, stored: Stored) -> None:
    section.say("Both figures are **recalled**, and were not checked against their papers.")
    section.findings(expected(stored, "chen", "5-fold"))


ITEMS = (
    ("RWRMDA: local leave-one-out AUC", "chen", leave_one_out),
    ("RLSMDA and HDMP: 5-fold AUC", "chen", five_fold),
)
