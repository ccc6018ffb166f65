"""Every frame that a node accepts is stored exactly once, whatever is killed meanwhile."""

import random
import subprocess
import time
from collections import Counter
from contextlib import ExitStack, closing, suppress

import psutil
import pytest

from fulmine_gateway.identity.state import State
from fulmine_gateway.storage.archive import Archive
from support import sender
from support.cli import FULMINE, descendants, fulmine, wait_for, wait_until_gone
from support.flaky_link import LOOPBACK, flaky_link
from support.postgres import Postgres

pytestmark = pytest.mark.slow

NAME = "node-1"
EEG_FRAME = 5500
# The EEG sample's pace, at which FRAM lasts three minutes. A full one would rightly lose frames.
STREAMING = sender.settings([EEG_FRAME], rounds=10**9, pause_ms=500)


class Service:
    """A `fulmine` command in the background. The output of all its starts goes to one file."""

    def __init__(self, log):
        self._log = log
        self.process = None

    def start(self, *arguments):
        self._arguments = arguments or self._arguments
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                [FULMINE, *map(str, self._arguments)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def output(self):
        return self._log.read_text(errors="replace")

    def child(self, name):
        def find():
            with suppress(psutil.NoSuchProcess):
                return next(
                    (p for p in descendants(self.process) if p.name().startswith(name)), None
                )

        return wait_for(find, name)

    def close(self):
        if self.process and self.process.poll() is None:
            children = descendants(self.process)
            self.process.kill()
            self.process.wait()
            wait_until_gone(children)


class Deployment:
    """Broker, gateway, database and node, each a process of its own."""

    def __init__(self, folder, stack):
        self._folder, self._outage = folder, False
        self.database = stack.enter_context(closing(Postgres()))
        self.broker, self.gateway, self.node = (
            stack.enter_context(closing(Service(folder / f"{name}.log")))
            for name in ("broker", "gateway", "node")
        )
        self._state, self._url = State(folder / "state"), self.database.new_database()
        state = "--state", self._state.path

        self.broker.start("serve", "--role", "broker", *state)
        port = wait_for(lambda: self._state.remembered().get("mqtt_port"), "the broker")
        self.gateway.start("serve", "--role", "gateway", *state, "--database", self._url)
        fulmine("device", "add", NAME, "--out", folder / "node.json", *state).check_returncode()
        wait_for(lambda: "Dashboard" in self.gateway.output(), "the gateway")
        self._link = stack.enter_context(flaky_link(port, self._meddle))

    def _meddle(self, connection):
        connection.frozen |= self._outage

    def start_node(self, settings, emulator="qemu"):
        self.node.start(
            *("run", sender.image(), "--emulator", emulator, "--state", self._folder / "board"),
            *("--device", self._folder / "node.json", "--broker", f"{LOOPBACK}:{self._link.port}"),
            *(f"--set={setting}" for setting in settings),
        )

    def archive(self):
        return Archive.open(self._state, self._url)

    def await_progress(self):
        with self.archive() as archive:
            target = archive.counters(NAME).stored + 2
            wait_for(lambda: archive.counters(NAME).stored >= target, "frames", pause_s=0.2)

    def stop_node(self):
        self.node.child("qemu").kill()
        self.node.process.wait()

    def kill(self, victim):
        if victim == "broker":
            self.broker.child("mosquitto").kill()
        elif victim == "gateway":
            self.gateway.close()
            self.gateway.start()
        elif victim == "database":
            self.database.kill()
            self.database.start()
        else:
            self.stop_node()
            self.node.start()

    def black_out(self, seconds):
        """No packet passes, and neither end is told."""
        self._outage = True
        time.sleep(seconds)
        self._outage = False


@pytest.fixture
def deployment(tmp_path):
    with ExitStack() as stack:
        yield Deployment(tmp_path, stack)


def assert_stored_exactly_once(deployment, unannounced=0):
    """A node that is killed may have accepted one frame more than it could say."""
    accepted = sender.accepted(deployment.node.output())
    with deployment.archive() as archive:
        stored = Counter(sender.stored(archive, NAME))
        counters = archive.counters(NAME)
    print(f"{len(accepted)} frames accepted; {counters}")
    assert accepted and set(accepted) <= set(stored)
    assert len(stored) <= len(accepted) + unannounced
    assert set(stored.values()) == {1}
    assert (counters.missing, counters.rejected) == (0, 0)


@pytest.mark.parametrize(
    ("kills", "outage_s"),
    [(1, 0), pytest.param(20, 60, marks=[pytest.mark.soak, pytest.mark.timeout(7200)])],
)
def test_kills_and_an_outage_lose_and_double_nothing(deployment, kills, outage_s):
    rng = random.Random(10)
    victims = ["broker", "gateway", "database", "node"] * kills
    rng.shuffle(victims)
    deployment.start_node(STREAMING)
    for victim in victims:
        deployment.await_progress()
        time.sleep(rng.random() * 0.4)
        deployment.kill(victim)
    deployment.await_progress()
    deployment.black_out(outage_s)
    deployment.await_progress()

    deployment.stop_node()
    deployment.start_node(sender.settings())
    assert deployment.node.process.wait(600) == 0
    with deployment.archive() as archive:
        assert archive.streams(NAME)[-1].status["lost"] == 0
    assert_stored_exactly_once(deployment, unannounced=kills + 1)


@pytest.mark.soak
def test_a_node_at_a_quarter_of_real_time_keeps_its_session(deployment):
    """Over two of the node's ping periods, it runs for one second in eight and makes up another."""
    deployment.start_node(sender.settings([EEG_FRAME], rounds=2, pause_ms=35_000), "renode")
    deployment.await_progress()
    emulator, began = deployment.node.child("dotnet"), time.monotonic()
    with suppress(psutil.NoSuchProcess):
        while deployment.node.process.poll() is None:
            for action, seconds in ((emulator.suspend, 7), (emulator.resume, 1)):
                action()
                time.sleep(seconds)
    assert deployment.node.process.wait(600) == 0
    assert time.monotonic() - began > 3.5 * 65, "the emulator caught up, so nothing was shown"
    assert sender.counters(deployment.node.output())["connections"] == 1
    assert_stored_exactly_once(deployment)
