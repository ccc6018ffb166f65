"""Commands for a node's application, against a node that follows docs/reference/frames.md."""

import io
import json
import random
import struct
import time
from contextlib import ExitStack
from itertools import count

import pytest
from sqlalchemy import select, update

from fulmine_base.errors import InputError
from fulmine_gateway.features import backup, retention
from fulmine_gateway.features.commands import queue
from fulmine_gateway.features.commands.dispatcher import Dispatcher
from fulmine_gateway.features.fleet import summarize
from fulmine_gateway.features.updates import package, rollouts
from fulmine_gateway.features.updates.courier import Courier
from fulmine_gateway.identity.state import State
from fulmine_gateway.storage import schema
from fulmine_gateway.storage.archive import Archive
from support.cli import wait_for
from support.feed import Feed
from support.mqtt_node import open_frame
from support.packages import model


class Site:
    """One node, and a gateway that reaches it without a broker."""

    def __init__(self, archive):
        self.counter, self.ran, self.sequences = 0, [], count()
        self.hears = self.is_heard = lambda: True
        self.status = {}
        self.start_gateway(archive)

    def start_gateway(self, archive):
        self.archive, self.feed = archive, Feed(archive, "node-1")
        self.senders = Courier(archive, self._receive), Dispatcher(archive, self._receive)

    def send(self, body):
        return queue.add(self.archive, "node-1", 200, body)

    def report(self):
        self.feed.status(next(self.sequences), command_counter=self.counter, **self.status)

    def run(self, turns=5):
        for _ in range(turns):
            with self.archive.database.writing() as connection:
                for due in (schema.commands.c.due, schema.updates.c.due):
                    connection.execute(update(due.table).where(due > 0).values(due=1.0))
            for sender in self.senders:
                sender.step()
        return [command.state for command in queue.recent(self.archive, "node-1", 100)][::-1]

    def _receive(self, name, kind, payload):
        version, counter = struct.unpack_from("<BQ", payload)
        assert (name, version) == ("node-1", 1)
        if not self.hears():
            return
        if counter > self.counter:
            self.counter = counter
            self.ran.append(payload[9:] if kind == 200 else kind)
        if kind == 200 and self.is_heard():
            self.report()


@pytest.fixture
def site(archive):
    return Site(archive)


@pytest.fixture
def save(state, site, tmp_path):
    """Makes a backup, and gives the function that goes back to it."""

    def saved():
        file = io.BytesIO()
        backup.write(state, site.archive.database, file, state.path)

        def restore():
            backup.restore(io.BytesIO(file.getvalue()), tmp_path / "restored", None)
            site.start_gateway(opened.enter_context(Archive.open(State(tmp_path / "restored"))))

        return restore

    with ExitStack() as opened:
        yield saved


def test_commands_run_once_and_in_order_among_losses_restarts_and_an_update(site, archive):
    draw = random.Random(1)
    site.hears = site.is_heard = lambda: draw.random() < 0.6
    rollouts.start(archive, package.check(model(2), None), "node-1", 1)
    bodies = [bytes([number]) * number for number in range(12)]
    for body in bodies:
        site.send(body)
        site.run(draw.randrange(5))
        site.start_gateway(archive)
    assert site.run(40) == ["taken"] * 12
    assert [entry for entry in site.ran if entry != 129] == bodies
    assert site.ran[-1] == 129


def test_a_waiting_body_is_encrypted_outlasts_retention_and_goes_once_taken(site, archive):
    site.send(b"unlock the door")
    retention.sweep(archive.database, time.time() + 1)
    ((stored,),) = archive.rows(select(schema.commands.c.body))
    assert b"door" not in stored
    assert summarize(archive, ["node-1"])[0].commands_waiting == 1
    assert (site.run(), archive.rows(select(schema.commands.c.body))) == (["taken"], [(None,)])
    retention.sweep(archive.database, time.time() + 1)
    assert site.run() == []


def test_a_restored_gateway_repeats_nothing_and_loses_nothing(site, save):
    site.send(b"a")
    site.send(b"b")
    restore = save()
    site.send(b"c")
    site.run()
    restore()
    site.send(b"d")
    assert (site.run(), site.ran) == (["taken"] * 3, [b"a", b"b", b"c", b"d"])


def test_a_node_that_is_restored_too_does_not_run_a_command_again(site, save, state):
    (state.path / "nodes" / "node-1").mkdir(parents=True)
    (state.path / "nodes" / "node-1" / "fram.bin").write_bytes(b"\0")
    site.send(b"a")
    restore = save()
    site.run()
    restore()
    site.counter = 0
    site.send(b"b")
    assert (site.run(), site.ran) == (["unknown", "taken"], [b"a", b"b"])


def test_a_node_whose_counter_is_in_the_future_is_not_believed_but_followed(site):
    site.counter = 2**62
    site.send(b"a")
    assert site.run() == ["unknown"]
    site.send(b"b")
    assert (site.run(), site.ran) == (["unknown", "taken"], [b"b"])
    site.counter = 2**64 - 1
    site.report()
    with pytest.raises(InputError, match="used up"):
        site.send(b"c")


def test_an_application_without_a_handler_refuses_and_a_restored_gateway_learns_it(site, save):
    site.status = {"takes_commands": False}
    site.send(b"a")
    site.send(b"b")
    restore = save()
    assert site.run() == ["refused"] * 2
    restore()
    assert site.run() == ["refused"] * 2


def test_the_queue_has_a_limit(site, monkeypatch):
    monkeypatch.setattr(queue, "MAX_WAITING", 1)
    site.send(b"a")
    with pytest.raises(InputError, match="waiting for node-1 already"):
        site.send(b"b")


def test_a_command_that_waited_comes_before_the_first_acknowledgement(api, new_feed, new_node):
    feed, body = new_feed(), random.Random(2).randbytes(4087)
    url = f"devices/{feed.name}/commands"
    sent = api.post(url, params={"kind": 255}, content=body)
    assert (sent.status_code, sent.json()["state"]) == (201, "waiting")
    node = new_node(feed.device)
    node.send(0)
    kind, payload = open_frame(feed.device, node.heard[0][1])
    assert (kind, payload[9:]) == (255, body)

    report = {"command_counter": int.from_bytes(payload[1:9], "little")}
    node.send(1, b"\1" + json.dumps(report).encode(), kind=4)
    taken = api.get(f"{url}/{sent.json()['id']}").json()
    assert (taken["state"], taken["size"], bool(taken["settled"])) == ("taken", 4087, True)

    empty = api.post(url, params={"kind": 160}).json()
    wait_for(lambda: open_frame(feed.device, node.heard[-1][1])[0] == 160)
    page = api.get(url, params={"limit": 1}).json()
    assert page["commands"] == [empty]
    assert api.get(url, params={"cursor": page["next"]}).json()["commands"] == [taken]


def test_bad_requests_queue_nothing(api, new_feed):
    name = new_feed().name
    url = f"devices/{name}/commands"
    for kind, size, status in ((159, 1, 422), (256, 1, 422), (160, 4088, 413)):
        assert api.post(url, params={"kind": kind}, content=bytes(size)).status_code == status
    assert api.post("devices/nobody/commands?kind=160").status_code == 404
    assert api.get(f"{url}/999999").status_code == 404
    api.post(f"devices/{name}/revoke")
    assert api.post(url, params={"kind": 160}).status_code == 400
    assert api.get(url).json()["commands"] == []


def test_the_command_line_needs_no_running_gateway(state, command, tmp_path):
    file = tmp_path / "body"
    with Archive.open(state) as archive:
        site = Site(archive)
        file.write_bytes(bytes(4088))
        refused = command("device", "send", "node-1", file, "--kind", 200)
        assert (refused.returncode, "4,087 bytes" in refused.stderr) == (2, True)
        file.write_bytes(b"\xff\r\n")
        sent = command("device", "send", "node-1", file, "--kind", 200, "--timeout", 0)
        assert (sent.returncode, "3 bytes, waiting" in sent.stdout) == (124, True)
        assert (site.run(), site.ran) == (["taken"], [b"\xff\r\n"])
    assert "3 bytes, taken at" in command("device", "commands", "node-1").stdout


def test_a_status_carries_the_nodes_cost_or_none(feed, archive):
    feed.status(0, os="zephyr")
    assert summarize(archive, [feed.name])[0].status.energy_uj is None
    cost = {"modelled_s": 60, "energy_uj": 9000.5, "power_mw": 0.15, "regions_uj": {"idle": 8e3}}
    feed.status(1, **cost)
    assert summarize(archive, [feed.name])[0].status.model_dump(include=set(cost)) == cost
    feed.status(2, power_mw=float("inf"))
    assert feed.counters.unusable == 1
