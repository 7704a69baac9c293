"""Whether a report found a miRNA up or down in a disease."""

import re


def direction_in(cell: str) -> str:
    """Up, down or nothing, from a cell such as "up-regulated" or "tissue_expression_up"."""
    found = re.search(r"^(up|down)|[_-](up|down)$", cell.strip())
    return found[1] or found[2] if found else ""
