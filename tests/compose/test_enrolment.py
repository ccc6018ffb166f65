"""How the nodes' containers get their identities and memories. This needs no Docker."""

import json
from importlib import import_module
from pathlib import Path

import pytest
import yaml
from fastapi.testclient import TestClient

from fulmine.face import DEFAULT_PHOTO
from fulmine_gateway.features.faces.people import People
from fulmine_gateway.identity.registry import Registry

ROOT = Path(__file__).parents[2]


@pytest.fixture
def node(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "docker")
    module = import_module("node")
    monkeypatch.setattr(module, "TICKET", tmp_path / "ticket")
    module.TICKET.write_text("ticket")
    return module


@pytest.fixture
def container(state, node, tmp_path):
    """Runs a container's script. Its address is its name, for the name server here."""
    app = import_module("enrol").create_app(state, tmp_path, "ticket", DEFAULT_PHOTO, str)

    def start(name, volume, source="own"):
        service = TestClient(app, client=(f"{name}.fulmine_enrolment", 1))
        return node.enrolled(service, tmp_path / volume, source)

    return start


def name_of(running):
    with running as device:
        return json.loads(device)["device"]


def test_a_container_gets_its_own_name_and_no_other(container):
    replicas = ["fulmine-eeg-2", "fulmine-eeg-2", "eeg-1-eeg-7", "old_face_3"]
    assert [name_of(container(name, "v")) for name in replicas] == [
        *("eeg-2", "eeg-2", "eeg-7", "face-3")
    ]


@pytest.mark.parametrize("name", ["fulmine-web-1", "fulmine-eeg-run-0123456789ab", ""])
def test_no_other_container_is_enrolled(state, container, name):
    with pytest.raises(SystemExit, match="only the containers"):
        name_of(container(name, "v"))
    assert Registry(state).names() == []


def test_the_ticket_is_needed_too(node, container):
    node.TICKET.write_text("another")
    with pytest.raises(SystemExit, match="only the containers"):
        name_of(container("fulmine-eeg-1", "v"))


def test_a_revoked_container_stays_out(state, container):
    name_of(container("fulmine-eeg-1", "v"))
    Registry(state).revoke("eeg-1")
    with pytest.raises(SystemExit, match="eeg-1 is revoked"):
        name_of(container("fulmine-eeg-1", "new"))
    assert Registry(state).names() == ["eeg-1"]


def test_memories_follow_their_node_alone(container, tmp_path):
    def memories(volume):
        return [path.read_bytes() for path in (tmp_path / volume).rglob("fram.bin")]

    # As version 0.1.0 left them in the volume that all nodes shared.
    (tmp_path / "nodes/eeg-1").mkdir(parents=True)
    (tmp_path / "nodes/eeg-1/fram.bin").write_bytes(b"first")
    with container("fulmine-eeg-1", "a"):
        assert memories("a") == [b"first"]
        (tmp_path / "a/nodes/eeg-1/fram.bin").write_bytes(b"second")
    with container("fulmine-eeg-1", "b"), container("fulmine-eeg-2", "c"):
        assert (memories("b"), memories("c")) == ([b"second"], [])
    # A container that was killed has newer ones than it left with the service.
    with pytest.raises(KeyboardInterrupt), container("fulmine-eeg-1", "b"):
        (tmp_path / "b/nodes/eeg-1/fram.bin").write_bytes(b"third")
        raise KeyboardInterrupt
    with container("fulmine-eeg-1", "b"):
        assert memories("b") == [b"third"]


def test_a_node_keeps_its_keys_only_until_the_service_has_them(node, container, tmp_path):
    keys = tmp_path / "v/nodes/eeg-1/storage-keys.json"
    with pytest.raises(SystemExit, match="refuses"), container("fulmine-eeg-1", "v"):
        keys.write_text("secret")
        node.TICKET.write_text("another")
    node.TICKET.write_text("ticket")
    for _ in range(2):
        with container("fulmine-eeg-1", "v"):
            assert keys.read_text() == "secret"
        assert [path.name for path in (tmp_path / "v").rglob("*")] == ["nodes"]


def test_nodes_share_no_volume_that_they_can_write():
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    for name in ("eeg", "face"):
        assert [v for v in services[name]["volumes"] if not v.endswith(":ro")] == ["/node"]


def test_the_default_face_gets_its_name(state, container):
    assert name_of(container("fulmine-face-1", "v", "default")) == "face-1"
    assert [person.name for person in People(state).all()] == ["Eileen Collins"]
