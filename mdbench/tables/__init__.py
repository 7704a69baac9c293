"""From users' files to cells, matrices and lists of names: text, workbooks, npy, npz, .mat, HDF5.

Each reader raises `InputError`, naming the file, the place and the remedy.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
