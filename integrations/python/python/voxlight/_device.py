"""The choice of adapter."""

import os

from . import _native

# Mesa's layer looks for a display to choose a GPU by, and prints an error when there is none.
if os.name == "posix" and not os.environ.get("XDG_RUNTIME_DIR"):
    os.environ.setdefault("NODEVICE_SELECT", "1")


def adapters() -> list[str]:
    """Return the names of the graphics adapters, best first. The first is used by default."""
    return _native.adapters()


def use_adapter(index: int) -> None:
    """Do this process's work on one of `adapters`. A `Volume` on another stops working."""
    _native.use_adapter(index)
