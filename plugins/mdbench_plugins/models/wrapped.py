"""What the models that run somebody else's method share."""

import warnings

from mdbench import Model

# For a plugin these two belong to the class. Here each entry of a suite is another method.
with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "Field name .* shadows an attribute")

    class Wrapped(Model):
        runs_other_code = True

        citation: str = ""  # type: ignore[misc]
        """BibTeX for the method."""
        developed_on: tuple[str, ...] = ()  # type: ignore[misc]
        """Datasets on which its design or settings were chosen. Its figures there are marked."""
