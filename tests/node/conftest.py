from itertools import count

import pytest

from fulmine.launch.link import Link
from fulmine.memory_map import FLASH
from fulmine.provision import Device
from fulmine.tools import conda
from fulmine_gateway.registry import Registry
from fulmine_gateway.stack import Options, serve
from fulmine_gateway.state import State
from support import puppet

_numbers = count()


@pytest.fixture(scope="session")
def registry(tmp_path_factory):
    return Registry(State(tmp_path_factory.mktemp("state")))


@pytest.fixture(scope="session")
def device(registry):
    return Device.from_json(registry.ensure("node-1"))


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    return puppet.build(tmp_path_factory.mktemp("puppet"))


@pytest.fixture
def gateway(device):
    return puppet.Gateway(device)


@pytest.fixture
def fram(tmp_path):
    path = tmp_path / "fram.bin"
    path.write_bytes(bytes(256 << 10))
    return path


@pytest.fixture
def flash(tmp_path):
    """Zeros, which take no disk and are not blank, so that a missing erase shows."""
    path = tmp_path / "flash.bin"
    with path.open("wb") as file:
        file.truncate(FLASH.size)
    return path


@pytest.fixture
def power_on(program, fram, flash, gateway):
    """Resets the test's one board, which keeps its FRAM, and gives it a new stream."""
    running, streams = [], count(1)

    def start():
        while running:
            running.pop().power_off()
        running.append(node := puppet.Puppet(program, fram, flash, gateway))
        node.stream(next(streams))
        return node

    yield start
    while running:
        running.pop().power_off()


@pytest.fixture
def boot(power_on, device):
    """The same, provisioned and with the uplink open."""

    def start(outbox=0, *, full_speed=True, link_up=True, device=device):
        node = power_on()
        node.link_up = link_up
        node.provision(device)
        node.full_speed(full_speed)
        assert node.init(outbox, "puppet", "1.2.3") == 0
        return node

    return start


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    return State(tmp_path_factory.mktemp("served"))


@pytest.fixture(scope="module")
def stack(state):
    with serve(state, Options(mosquitto=conda.mosquitto())) as running:
        yield running


@pytest.fixture
def node(state):
    return Device.from_json(Registry(state).ensure(f"node-{next(_numbers)}"))


@pytest.fixture
def link(stack, node):
    return Link(node, stack.endpoints.mqtt_host, stack.endpoints.mqtt_port)
