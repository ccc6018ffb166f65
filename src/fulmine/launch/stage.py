"""Getting a run ready: every input is checked first, and only then is anything slow built."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from fulmine import demos, model, provision
from fulmine.demos import Demo
from fulmine.emulators.backends import backend
from fulmine.emulators.base import Emulator
from fulmine.feed import Feed, Source
from fulmine.launch import firmware as baremetal
from fulmine.launch import west
from fulmine.launch.image import Image, read_image
from fulmine.launch.model_use import ignores_model
from fulmine.launch.options import Options
from fulmine.tools.files import require_file
from fulmine.tools.scratch import scratch_folder
from fulmine_base import outputs
from fulmine_base.errors import InputError
from fulmine_base.progress import say
from fulmine_gateway.client.identity import State


@dataclass(frozen=True)
class Staged:
    options: Options
    demo: Demo | None
    scratch: Path
    image: Image
    feed: Feed
    settings: dict[str, str]
    model: bytes | None
    spare_model: bytes | None
    """For a flash that holds no model yet."""


@contextmanager
def stage(options: Options, firmware: Path, demo: Demo | None = None) -> Iterator[Staged]:
    """`firmware` is an ELF file, a west build, an app's folder or a sample's name.

    `demo` is the application that it implements, which gives the default input and model.
    """
    options.check()
    _check_outputs(options, firmware)
    if options.load_snapshot:
        _check_snapshot(options.load_snapshot, options.emulator)
    if options.state:
        State(options.state)
    settings = options.firmware_settings()
    provision.settings(None, options=settings)

    image = _built_image(firmware)
    if image is None and not baremetal.is_app(firmware):
        name = str(firmware)
        firmware = baremetal.sample(name)
        demo = demo or (demos.demo(name) if name in demos.NAMES else None)
    if image and options.defines:
        raise InputError("--define needs an app's folder or a sample, not a built image")
    chosen = _read_model(options.model, demo) if options.model else None

    with scratch_folder() as scratch:
        source = Source(options.input, options.loop, options.rate, options.unit)
        reader = demo or _reader_of(options.input)
        if reader:
            options.check_payload(*reader.PAYLOADS)
            feed = reader.feed(source, scratch)
        else:
            feed = _plain_feed(source, scratch, chosen) if options.input else Feed()
        if (options.rate is not None or options.unit) and not (
            options.input and "adc" in feed.board
        ):
            raise InputError("--rate and --unit describe a file of samples, given with --input")
        for note in feed.notes:
            say(note)

        default = _read_model(reader.default_model(), reader) if reader and not chosen else None
        image = image or read_image(baremetal.build(firmware, options.defines or ()))
        if chosen and ignores_model(image):
            raise InputError(
                f"--model {options.model}: this firmware reads no model from flash,"
                " since it calls neither fulmine_update_open_model() nor fulmine_update_use_model()"
            )
        backend(options.emulator).prepare()
        fixed, spare = (chosen or default, None) if demo else (chosen, default)
        yield Staged(options, demo, scratch, image, feed, settings, fixed, spare)


def _built_image(firmware: Path) -> Image | None:
    """None for what has yet to be built: an app's folder or a sample's name."""
    if firmware.is_file():
        if firmware.suffix == ".c":
            raise InputError(f"{firmware}: give the folder that holds the application's sources")
        return read_image(firmware)
    if image := west.read_build(firmware):
        return image
    if baremetal.is_app(firmware) or str(firmware) in baremetal.samples():
        return None
    if firmware.is_dir():
        raise InputError(f"{firmware}: holds no C sources, and is not a finished west build")
    samples = ", ".join(sorted(baremetal.samples()))
    raise InputError(f"{firmware}: no such firmware file, folder or sample ({samples})")


def _reader_of(source: Path | None) -> Demo | None:
    """The application whose kind of input this is."""
    if source is None:
        return None
    return next((demo for demo in map(demos.demo, demos.NAMES) if demo.takes(source)), None)


def _plain_feed(source: Source, scratch: Path, chosen: bytes | None) -> Feed:
    from fulmine.inputs import prepare_adc

    file = scratch / "input.adc"
    step = _sample_step(chosen) if chosen else None
    adc = prepare_adc(source.path, file, rate_hz=source.rate_hz, unit=source.unit, step=step)
    return Feed.of_adc(file, adc, source.loop)


def _sample_step(file: bytes) -> float | None:
    """What a network takes one count of the ADC for."""
    from fulmine.nn.soundness import read_program

    with suppress(ValueError):  # of a model that is no network, or that is refused later
        return read_program(model.Model.from_bytes(file)).sample_step
    return None


def _read_model(path: Path, demo: Demo | None) -> bytes:
    model.load(path, demo.MODEL_KIND if demo else None)
    return path.read_bytes()


def _check_snapshot(path: Path, emulator: Emulator) -> None:
    require_file(path, "snapshot")
    with path.open("rb") as file:
        start = file.read(16)
    saver = next((e for e in Emulator if start.startswith(backend(e).SNAPSHOT_MAGIC)), None)
    if saver is None:
        raise InputError(f"{path}: not a snapshot")
    if saver is not emulator:
        raise InputError(f"{path}: this snapshot needs --emulator {saver}")


def _check_outputs(options: Options, firmware: Path) -> None:
    """A long run must not end in a result that cannot be written, or that replaces an input."""
    inputs = (firmware, options.input, options.model, options.device, options.platform)
    taken = {path.resolve() for path in (*inputs, options.load_snapshot) if path}
    snapshots = b"|".join(re.escape(backend(each).SNAPSHOT_MAGIC) for each in Emulator)
    for path, beginning in (
        (options.report, rb'(?s)\{(?=.*"exit_code": )(?=.*"energy_uj": )'),
        (options.trace, rb'\{"version":.*"traceEvents":'),
        (options.pcap, rb"\xd4\xc3\xb2\xa1"),
        (options.save_snapshot, snapshots),
    ):
        if path is None:
            continue
        if path.resolve() in taken:
            raise InputError(f"cannot write {path}: this run already uses that file")
        taken.add(path.resolve())
        outputs.check(path, re.compile(beginning).match, force=options.force)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None
        if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
            raise InputError(f"cannot write {path}: it is a folder, or read-only")
