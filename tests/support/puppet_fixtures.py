"""Fixtures for tests of the portable uplink. A folder's conftest.py imports them all."""

from itertools import count

import pytest

from fulmine.device import Device
from fulmine.memory_map import FLASH
from fulmine_gateway.identity.registry import Registry
from fulmine_gateway.identity.state import State
from support import puppet

__all__ = ["boot", "device", "flash", "fram", "gateway", "power_on", "program", "registry"]


@pytest.fixture(scope="session")
def registry(tmp_path_factory):
    return Registry(State(tmp_path_factory.mktemp("state")))


@pytest.fixture(scope="session")
def device(registry):
    return Device.from_json(registry.ensure("node-1"))


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    return puppet.build(tmp_path_factory.getbasetemp())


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

    def start(
        outbox=0, *, full_speed=True, link_up=True, device=device, unusable_model=None, keys=None
    ):
        node = power_on()
        if unusable_model:
            assert node.use_model_unless(unusable_model) == 0
        node.link_up = link_up
        node.provision(device, keys)
        node.full_speed(full_speed)
        assert node.init(outbox, "puppet", "1.2.3") == 0
        return node

    return start
