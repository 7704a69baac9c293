"""Sentences that tell a reader what a figure means, wherever it is shown."""

FLOORS = {
    "degree": "only multiplies counts of known pairs",
    "paper-count": "only multiplies counts of papers",
}


def matched_meaning(label: str) -> str:
    return (
        f"{label} is the AUC among a disease's miRNAs that have equally many training pairs, "
        "so 0.5 is popularity alone."
    )


def common_papers_meaning(share: float) -> str:
    if not share:
        return "No held-out pair has a paper in common with training."
    return (
        f"Of the held-out pairs, {share:.1%} have a paper in common with training. A method can "
        "find those by finishing a paper that it has partly seen, which is no help with new "
        "findings. The protocol by-paper tests without that."
    )


def joined(items: list[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
