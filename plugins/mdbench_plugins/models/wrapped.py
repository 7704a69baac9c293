"""What the models that run somebody else's method share."""

import warnings

from mdbench import Model

# For a plugin these belong to the class. Here each entry of a suite is another method.
with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "Field name .* shadows an attribute")

    class Wrapped(Model):
        runs_other_code = True

        citation: str = ""  # type: ignore[misc]
        """BibTeX for the method."""
        developed_on: tuple[str, ...] = ()  # type: ignore[misc]
        """Datasets on which its design or settings were chosen. Its figures there are marked."""

    class OutsideScores(Model):
        """Only the suite's author knows what kind of scores another program makes."""

        deterministic: bool = False  # type: ignore[misc]
        """True if its scores do not depend on a seed. Otherwise one fit gets no test."""
        probabilities: bool = False  # type: ignore[misc]
        """True if its scores are probabilities, so that a stated threshold applies."""
