from itertools import count

import pytest

from fulmine.device import Device
from fulmine.launch.link import Link
from fulmine_gateway.identity.registry import Registry
from fulmine_gateway.identity.state import State
from fulmine_gateway.service.stack import serve
from support.puppet_fixtures import *  # noqa: F403

_numbers = count()


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    return State(tmp_path_factory.mktemp("served"))


@pytest.fixture(scope="module")
def stack(state):
    with serve(state) as running:
        yield running


@pytest.fixture
def node(state):
    return Device.from_json(Registry(state).ensure(f"node-{next(_numbers)}"))


@pytest.fixture
def link(stack, node):
    return Link(node, stack.endpoints.mqtt_host, stack.endpoints.mqtt_port)
