"""What the lessons import. `__init__.pyi` lists every public name and the file that holds it.

Each file is loaded on first use, so the formulas never wait for matplotlib or the widgets.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
