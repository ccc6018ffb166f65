"""The EEG sample with each engine, through a real broker and a gateway that uses OpenSSL.

FULMINE_EEG_FIRMWARE names another image, such as the Zephyr port's with all three snippets.
"""

import os
from pathlib import Path

import pytest

from fulmine import demos
from fulmine.emulators.base import Emulator
from fulmine.launch.demo import served
from fulmine.launch.execute import execute
from fulmine.launch.image import Chunk, Image
from fulmine.launch.options import Engine, Options
from fulmine.launch.report import deliveries_of
from fulmine.launch.stage import stage
from support import eeg

HARDWARE = [Engine.HWCRYPT, Engine.FAC_V, Engine.RECRYPTOR, Engine.HASK]


@pytest.fixture(scope="module")
def send(tmp_path_factory):
    folder = tmp_path_factory.mktemp("engines")
    recording = eeg.write_edf(folder / "in.edf", [eeg.sine(f"C{n}", hz=n) for n in range(1, 6)])
    firmware, demo = Path(os.environ.get("FULMINE_EEG_FIRMWARE", "eeg")), demos.demo("eeg")

    def run(engine):
        options = Options(
            emulator=Emulator.QEMU, engine=engine, input=recording, full_speed=True, timeout=300
        )
        with deliveries_of(link) as deliveries, stage(options, firmware, demo) as staged:
            outcome = execute(staged, link, output=print)
            assert outcome.exit_code == 0
            return list(deliveries.payloads(demo.FRAME_KIND)), outcome.ledger

    with served(Options(state=folder / "state")) as link:
        yield run


@pytest.fixture(scope="module")
def in_software(send):
    payloads, _ = send(Engine.SOFTWARE)
    assert len(payloads) == 7
    return payloads


@pytest.mark.slow
@pytest.mark.parametrize("engine", HARDWARE)
def test_the_chosen_engine_alone_encrypts_the_same_windows(send, in_software, engine):
    payloads, ledger = send(engine)
    assert payloads == in_software
    assert [each for each in HARDWARE if ledger["units_uj"][each] > 0] == [engine]
    assert ledger["regions"]["idle"]["units_uj"][engine] == 0, "it was left on"


@pytest.mark.parametrize(
    ("text", "engine"), [(b"fulmine.option=fac-v\0", "fac-v"), (b"fulmine.option=\0", None)]
)
def test_an_image_tells_which_option_its_devicetree_chose(text, engine):
    assert Image(Path(), 0, [Chunk(0, b"code" + text)], []).engine == engine
