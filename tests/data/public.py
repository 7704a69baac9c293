"""The public datasets, each parsed once for all the tests."""

from functools import cache

import mdbench

load = cache(mdbench.load)
