"""For models in PyTorch: one training loop, and quick layers. `NetworkModel` needs no PyTorch."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
