"""Where the package keeps its data and its C library."""

from importlib.metadata import distribution
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# src/CMakeLists.txt installs `share`. An editable install has none, and reads its checkout.
_SHARE = _PACKAGE / "share" if (_PACKAGE / "share" / "firmware").is_dir() else _PACKAGE.parents[1]


def share(*parts: str) -> Path:
    """A file or folder of the shipped sources, such as `share("firmware", "hal")`."""
    return _SHARE.joinpath(*parts)


def core_library() -> Path:
    """The shared library built from `core/`."""
    return Path(str(distribution("fulmine").locate_file("fulmine/lib/libfulmine.so")))
