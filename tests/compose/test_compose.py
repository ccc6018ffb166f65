"""docker-compose.yml on a real engine: `make test-compose`."""

import json
import os
import re
import sys
import time
from pathlib import Path

import pytest

from fulmine.emulators import qemu
from support import docker
from support.cli import wait_for

pytestmark = [pytest.mark.compose, pytest.mark.timeout(3600)]

FILE = Path(__file__).parents[2] / "docker-compose.yml"
GET = """
import sys, httpx
url, token = sys.argv[1:]
response = httpx.get(url, headers={"Authorization": f"Bearer {token}"}, trust_env=False)
print(response.raise_for_status().text)
"""


class Stack:
    def __init__(self, engine):
        self.engine = engine

    def compose(self, *arguments, **options):
        return self.engine.compose("--file", FILE, *arguments, **options)

    def up(self, *arguments, **variables):
        self.started = time.monotonic()
        result = self.compose("up", "--wait", "--no-build", *arguments, env=variables, check=False)
        assert result.returncode == 0, result.stderr + self.logs()
        self.url, self.token = re.search(r"(\S+)/login\?token=(\S+)", self.logs("gateway")).groups()

    def logs(self, *services):
        return self.compose("logs", "--no-color", *services).stdout

    def get(self, path):
        url = f"{self.url}/api/v1/{path}"
        return json.loads(self.engine.inside(sys.executable, "-c", GET, url, self.token).stdout)

    def wait_for(self, condition, what):
        try:
            return wait_for(condition, what, pause_s=2)
        except AssertionError:
            print(self.logs())
            raise

    def containers(self):
        return self.engine.inspect(*self.compose("ps", "--quiet").stdout.split())


@pytest.fixture(scope="module")
def stack():
    with docker.engine(own_network=False) as engine:
        variables = {
            "FULMINE_BUILD_NETWORK": "host",
            "FULMINE_BASE_IMAGE": docker.base_image(engine),
        }
        # QEMU takes minutes to compile, and the other tests have done that already.
        if not os.environ.get("FULMINE_COMPOSE_COLD"):
            prebuilt = docker.prebuilt_image(engine, qemu.prepare().parent)
            variables["FULMINE_PREBUILT_IMAGE"] = prebuilt
        stack = Stack(engine)
        stack.compose("down", "--volumes", "--remove-orphans", "--timeout", "1")
        stack.compose("--progress=plain", "build", env=variables, quiet=False)
        engine.docker("image", "prune", "--force")

    with docker.engine(own_network=True) as engine:
        stack = Stack(engine)
        try:
            stack.up()
            yield stack
        finally:
            stack.compose("down", "--volumes", "--timeout", "1")


def test_a_first_start_shows_a_seizure_and_a_named_face(stack):
    def named():
        return {face["person"] for face in stack.get("devices/face-1/faces")["faces"]}

    stack.wait_for(lambda: "Eileen Collins" in named(), "a named face")
    stack.wait_for(lambda: stack.get("alerts?device=eeg-1")["alerts"], "a seizure")
    print(f"Both were seen {time.monotonic() - stack.started:.0f} s after `up`.")
    assert [stack.get(f"devices/{name}")["rejected"] for name in ("eeg-1", "face-1")] == [0, 0]


def test_the_images_take_under_1200_megabytes(stack):
    history = "history", "--human=false", "--no-trunc", "--format={{.Size}} {{.CreatedBy}}"
    layers = set()
    for container in stack.containers():
        # A layer is shared if all below it are.
        steps = stack.engine.docker(*history, container["Image"]).stdout.splitlines()[::-1]
        layers |= {tuple(steps[: n + 1]) for n in range(len(steps))}
    megabytes = sum(int(layer[-1].split()[0]) for layer in layers) / 1e6
    print(f"The images take {megabytes:.0f} MB.")
    assert 100 < megabytes < 1200


def test_services_are_checked_unprivileged_and_on_loopback(stack):
    published = set()
    for container in stack.containers():
        assert container["State"]["Health"]["Status"] == "healthy", container["Name"]
        processes = stack.engine.docker("top", container["Id"], "-o", "uid,pid").stdout
        assert {line.split()[0] for line in processes.splitlines()[1:]} == {"10001"}
        for bindings in container["NetworkSettings"]["Ports"].values():
            published |= {(binding["HostIp"], binding["HostPort"]) for binding in bindings or ()}
    assert published == {("127.0.0.1", "8080"), ("127.0.0.1", "8883")}
    exposed = stack.compose("exec", "broker", "find", "/state", "-maxdepth", "1", "-perm", "/077")
    assert exposed.stdout == ""
    for node in ("eeg", "face"):
        assert stack.compose("exec", node, "ls", "-A", "/state").stdout == ""


def test_data_outlives_down_and_a_larger_fleet_plays_a_users_recording(stack, data):
    token, before = stack.token, stack.get("devices/eeg-1")["stored"]
    stack.compose("down")
    stack.up("web")
    kept = stack.get("devices/eeg-1")["stored"]
    assert (stack.token, kept >= before > 0) == (token, True)

    recording = str(data("eeg/chb05_06_seizure.edf"))
    stack.up("--scale=eeg=2", "--scale=gateway=2", "--scale=face=0", FULMINE_RECORDING=recording)
    assert stack.logs("eeg").count("23 of 23 signals") == 2
    stack.wait_for(lambda: stack.get("devices/eeg-1")["stored"] > kept + 4, "the first node")
    stack.wait_for(lambda: stack.get("devices/eeg-2")["stored"] > 4, "the second node")
    # The frames that were in flight at `down` come again from the node's outbox.
    stack.wait_for(lambda: stack.get("devices/eeg-1")["missing"] == 0, "the old stream's end")


def test_a_revoked_node_stays_out_and_nodes_see_only_their_own_memories(stack):
    listing = stack.compose(
        "exec", "--index=2", "eeg", "find", "/node", "/nodes", "-name", "fram.bin"
    )
    assert listing.stdout.split() == ["/node/nodes/eeg-2/fram.bin"]
    stack.compose("exec", "gateway", "fulmine-gateway", "device", "revoke", "eeg-2")
    stack.engine.docker("restart", "fulmine-eeg-2")
    stack.wait_for(lambda: "eeg-2 is revoked" in stack.logs("eeg"), "the refusal")
    names = [entry["device"] for entry in stack.get("devices")["devices"]]
    assert names == ["eeg-1", "eeg-2", "face-1"]


def test_a_backup_outlives_the_volumes(stack, tmp_path):
    def gateway(how, command, redirection):
        line = f'"$@" {how} -T gateway fulmine-gateway {command} - {redirection} backup'
        stack.engine.run("sh", "-c", line, "sh", docker.compose(), "--file", FILE, cwd=tmp_path)

    token, before = stack.token, stack.get("devices/eeg-1")["stored"]
    gateway("exec", "backup", ">")
    stack.compose("down", "--volumes", "--timeout", "1")
    stack.compose("up", "--wait", "--no-build", "database")
    gateway("run --rm --no-deps", "restore", "<")
    stack.up("web")
    assert (stack.token, stack.get("devices/eeg-1")["stored"] >= before > 0) == (token, True)
