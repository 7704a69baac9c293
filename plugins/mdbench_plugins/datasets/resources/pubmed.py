"""PubMed identifiers. They rise with time, though they only approximate dates."""


def plausible_pmid(text: str) -> int:
    """The identifier, or 0 for unknown. Every paper on miRNAs has one of eight digits."""
    digits = text.strip().removesuffix(".0")  # A workbook holds a lone one as a number.
    return int(digits) if len(digits) == 8 and digits.isdecimal() else 0
