"""The measurements behind the rows of `gateway.py`. docs/how-to/gateway.md has their method."""

import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import httpx
from sqlalchemy import func, select

from fulmine.measure.bench import Options, Row, _subscriber
from fulmine.measure.bench._fleet import PATIENCE_S, Device, connected_fleet, eeg_frame
from fulmine.measure.bench._memory import peaks_kb
from fulmine_base.errors import FulmineError
from fulmine_gateway.client import stack
from fulmine_gateway.client.archive import Archive
from fulmine_gateway.client.identity import State
from fulmine_gateway.client.load import Intake, Message, frames

_WINDOWS_AN_HOUR = 7200


@contextmanager
def _scratch_state() -> Iterator[State]:
    with tempfile.TemporaryDirectory(prefix="fulmine-bench-") as folder:
        yield State(folder)


@contextmanager
def _python(*arguments: object) -> Iterator["subprocess.Popen[bytes]"]:
    """A process that has printed its first line."""
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.PIPE
    ) as process:
        try:
            _await_line(process)
            yield process
        finally:
            process.kill()


def _await_line(process: "subprocess.Popen[bytes]") -> None:
    if not (process.stdout and process.stdout.readline()):
        raise FulmineError("a process of the benchmark has ended early")


class _Rig:
    """The broker queues a run's frames while the receiver is paused, so senders never limit it."""

    def __init__(self, archive: Archive, state: State, port: int, fleet: list[Device]) -> None:
        self._archive, self._state, self._port, self._fleet = archive, state, port, fleet

    def gateway_rates(self, rounds: int, runs: int = 1) -> Iterator[tuple[float, float]]:
        """For each run of one gateway process: frames a second, and its peak memory in MB."""
        serve = ["-m", "fulmine_gateway", "serve", "--role", "gateway", "--state", self._state.path]
        with _python(*serve) as process:
            for _ in range(runs):
                goal = self._stored() + rounds * len(self._fleet)
                rate = self._rate(process, rounds, partial(self._await_stored, goal))
                yield rate, dict(peaks_kb(process.pid))[process.pid] / 1000

    def subscriber_rate(self, rounds: int) -> float:
        count = rounds * len(self._fleet)
        with _python("-P", _subscriber.__file__, self._state.path, self._port, count) as process:
            rate = self._rate(process, rounds, partial(_await_line, process))
        for device in self._fleet:
            device.new_stream()
        return rate

    def _rate(
        self, process: "subprocess.Popen[bytes]", rounds: int, wait: Callable[[], None]
    ) -> float:
        process.send_signal(signal.SIGSTOP)
        for _ in range(rounds):
            for device in self._fleet:
                device.publish()
        for device in self._fleet:
            device.flush()
        began = time.perf_counter()
        process.send_signal(signal.SIGCONT)
        wait()
        return rounds * len(self._fleet) / (time.perf_counter() - began)

    def _stored(self) -> int:
        # Nothing is deleted here, so the last row's number is the count, at no cost.
        return int(self._archive.rows(select(func.max(frames.c.id)))[0][0] or 0)

    def _await_stored(self, goal: int) -> None:
        deadline = time.monotonic() + PATIENCE_S
        while self._stored() < goal:
            if time.monotonic() > deadline:
                raise FulmineError("the gateway did not store every frame")
            time.sleep(0.01)
        # The acknowledgements of a batch leave together.
        self._fleet[-1].await_acknowledgement()


def measure_intake(options: Options) -> list[Row]:
    devices, rounds = (10, 5) if options.quick else (1000, 15)
    rows = []
    with (
        _scratch_state() as state,
        stack.serve_broker(state, stack.Options()) as broker,
        connected_fleet(state, broker.listeners.device_port, devices) as fleet,
        Archive.open(state) as archive,
    ):
        rig = _Rig(archive, state, broker.listeners.gateway_port, fleet)
        if "gateway" in options.names:
            ours, peer = [], []
            for _ in range(options.repeats):
                ours += [rate for rate, _ in rig.gateway_rates(rounds)]
                peer.append(rig.subscriber_rate(rounds))
            rows.append(Row.from_rates("gateway", "frames/s", ours, peer, "bare paho subscriber"))
        if "gateway-memory" in options.names:
            short, *_, long = (peak for _, peak in rig.gateway_rates(rounds, runs=10))
            ratio = short / long
            rows.append(
                Row("gateway-memory", "MB", long, short, "a tenth of the run", *[ratio] * 3)
            )
    return rows


def measure_dashboard(options: Options) -> Row:
    hour = 30 if options.quick else _WINDOWS_AN_HOUR
    with (
        _scratch_state() as state,
        stack.serve(state) as running,
        httpx.Client(
            base_url=f"{running.endpoints.http_url}/api/v1/",
            headers={"authorization": f"Bearer {running.endpoints.token}"},
            timeout=PATIENCE_S,
            trust_env=False,
        ) as api,
    ):
        for name, windows in (("day", 24 * hour), ("hour", hour)):
            _record(running.archive, name, windows)
            _opening_rate(api, name)  # the first one also prepares the queries
        rates = [
            (_opening_rate(api, "day"), _opening_rate(api, "hour")) for _ in range(options.repeats)
        ]
    day_rates, hour_rates = zip(*rates, strict=True)
    return Row.from_rates("dashboard", "openings/s", day_rates, hour_rates, "a 1-hour recording")


def _record(archive: Archive, name: str, windows: int) -> None:
    archive.registry.add(name)
    keys, intake = (
        archive.registry.get(name).accepted[0],
        Intake(archive.registry, archive.database),
    )
    for first in range(0, windows, 2000):
        batch = range(first, min(first + 2000, windows))
        intake.take(Message(name, eeg_frame(name, keys, 1, window)) for window in batch)


def _opening_rate(api: httpx.Client, name: str) -> float:
    """Makes the requests with which the dashboard opens a device's page."""

    def get(path: str) -> httpx.Response:
        return api.get(path).raise_for_status()

    began = time.perf_counter()
    get(f"devices/{name}")
    get(f"alerts?device={name}&limit=5")
    get(f"devices/{name}/frames?opaque=true&order=newest&limit=5")
    stream = get(f"devices/{name}/streams?limit=10").json()["streams"][0]["stream"]
    end = get(f"devices/{name}/streams/{stream}/eeg").json()["end_sample"]
    for first in range(end - 3072, end, 1024):
        get(f"devices/{name}/streams/{stream}/eeg/samples?first={first}&count=1024")
    return 1 / (time.perf_counter() - began)
