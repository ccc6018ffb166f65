from functools import cache
from pathlib import Path

import pytest

from support.firmware import build_c


@pytest.fixture(scope="session")
def app():
    """`app("echo")` is the image built from that folder of apps/."""
    return cache(lambda name: build_c(Path(__file__).with_name("apps") / name))
