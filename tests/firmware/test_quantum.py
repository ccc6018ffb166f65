"""The core keeps the books, so the emulator's scheduling must not show in a region's cost."""

from pathlib import Path

import pytest

from support.firmware import build_c, run_c

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def image():
    return build_c(Path(__file__).with_name("quantum"))


@pytest.fixture(scope="module")
def reference(image):
    run = run_c(image, "renode", tuning=["quantum=1000"])
    assert run.exit_code == 0
    # The slowest hart does 8 tiles × 40 passes × 256 words, at several instructions a word.
    assert run.ledger["regions"]["tiles"]["cycles"] > 4 * 8 * 40 * 256
    return run


@pytest.mark.parametrize(
    ("emulator", "tuning"), [("renode", ["quantum=100"]), ("qemu", [])], ids=["tenth", "qemu"]
)
def test_four_harts_with_dma_and_hwcrypt_cost_the_same(emulator, tuning, image, reference):
    run = run_c(image, emulator, tuning=tuning)
    assert run.console == reference.console
    assert run.ledger["regions"]["tiles"] == reference.ledger["regions"]["tiles"]
    assert run.ledger["virtual_s"] != reference.ledger["virtual_s"]
