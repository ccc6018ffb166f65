"""Updates, against a node in Python and images that imgtool signed."""

import hashlib
import time
from itertools import count

import pytest

from fulmine_base.errors import InputError
from fulmine_gateway.features.updates import package, rollouts
from fulmine_gateway.features.updates.courier import Courier
from fulmine_gateway.identity.state import State
from fulmine_gateway.storage.archive import Archive
from support.feed import Feed
from support.packages import model
from support.updater import Updater


class Ward:
    """Nodes that a courier reaches without a broker, one step at a time."""

    def __init__(self, archive, size):
        self.archive, self.off, self.nodes, self.feeds = archive, set(), {}, {}
        for name in (f"n{number:02}" for number in range(size)):
            feed = self.feeds[name] = Feed(archive, name)
            self.nodes[name] = Updater(lambda *a, feed=feed, **k: feed.take(feed.frame(*a, **k)))
        self.restart_gateway()

    def restart_gateway(self):
        self.courier = Courier(self.archive, self._deliver)

    def _deliver(self, name, kind, payload):
        if name not in self.off:
            self.nodes[name].take(kind, payload)

    def push(self, content, names="*", first=1):
        self.id = rollouts.start(self.archive, package.check(content, None), names, first)

    def run(self, steps=1):
        for _ in range(steps):
            self.courier.step()
        self.rollout = rollouts.get(self.archive, self.id)
        return [entry.state for entry in self.rollout.devices]


@pytest.fixture
def pass_time(monkeypatch):
    def forward(seconds):
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + seconds)

    return forward


def test_a_rollout_goes_to_a_few_nodes_first(archive, sign):
    ward, image = Ward(archive, 4), sign()
    ward.nodes["n01"].outcome = "testing"
    ward.push(image, first=2)
    assert ward.run(10) == ["installed", "testing", "waiting", "waiting"]
    ward.nodes["n01"].report("installed")
    assert ward.run(10) == ["installed"] * 4
    assert ward.rollout.state == "done"
    for node in ward.nodes.values():
        assert (node.file, node.sha256) == (image, hashlib.sha256(image).digest())
        assert (node.target, node.chunks) == (1, 26)


@pytest.mark.parametrize(("outcome", "reason"), [("reverted", ""), ("refused", "signature")])
def test_a_bad_image_stops_at_the_first_node(archive, sign, outcome, reason):
    ward = Ward(archive, 3)
    ward.nodes["n00"].outcome, ward.nodes["n00"].reason = outcome, reason
    ward.push(sign())
    assert ward.run(10) == [outcome, "cancelled", "cancelled"]
    assert (ward.rollout.state, ward.rollout.reason[:3]) == ("stopped", "n00")
    assert ward.nodes["n01"].id is None


def test_a_later_revert_cancels_downloads_but_trials_are_still_followed(archive, sign):
    ward = Ward(archive, 4)
    ward.nodes["n01"].outcome = ward.nodes["n02"].outcome = "testing"
    ward.off = {"n03"}
    ward.push(sign())
    assert ward.run(12) == ["installed", "testing", "testing", "offered"]
    ward.nodes["n01"].report("reverted")
    assert ward.run() == ["installed", "reverted", "testing", "cancelled"]
    ward.nodes["n02"].report("installed")
    assert ward.run()[2] == "installed"


def test_a_node_that_cannot_update_gives_its_place_to_the_next(archive):
    ward = Ward(archive, 3)
    ward.nodes["n00"].outcome, ward.nodes["n00"].reason = "refused", "wrong-kind"
    ward.push(model())
    assert ward.run(10) == ["refused", "installed", "installed"]
    assert ward.rollout.devices[0].reason == "wrong-kind"
    refusal = "n00 refused it (the model is for another application)"
    assert (ward.rollout.state, ward.rollout.reason) == ("done", refusal)
    ward.push(model(3), "n00")
    ward.run(10)
    assert (ward.rollout.state, ward.rollout.reason) == ("failed", refusal)


def test_silent_nodes_hold_up_no_other(archive, pass_time, monkeypatch):
    monkeypatch.setattr(rollouts, "MAX_AT_ONCE", 2)
    ward = Ward(archive, 4)
    ward.off = {"n01", "n02"}
    ward.push(model())
    assert ward.run(3) == ["installed", "offered", "offered", "waiting"]
    pass_time(11)
    assert ward.run(3) == ["installed", "offered", "offered", "installed"]


def test_a_download_resumes_after_lost_chunks_a_reset_and_a_new_gateway(archive, pass_time):
    ward, content = Ward(archive, 1), model(size=200_000)
    node = ward.nodes["n00"]
    ward.push(content)
    ward.run(3)
    ward.off = {"n00"}
    assert (ward.run(3), ward.rollout.devices[0].offset) == (["receiving"], 96_000)
    ward.off, node.file, node.stream, node.sequences = set(), node.file[:94_208], 2, count()
    ward.restart_gateway()
    pass_time(11)
    assert ward.run(5) == ["installed"]
    assert (node.file, node.chunks) == (content, 24 + 27)


def test_late_and_foreign_reports_change_nothing(archive):
    ward = Ward(archive, 2)
    node, other = ward.nodes.values()
    node.outcome = "verifying"
    ward.push(model(), "n00")
    ward.run(3)
    node.stream, node.sequences = 2, iter([5, 4, 99])
    node.report("testing")
    node.report("receiving")
    node.stream = 1
    node.report("receiving")
    other.id, other.size = node.id, node.size
    other.report("installed")
    assert ward.run() == ["testing"]


def test_a_version_that_is_not_newer_is_refused(archive, sign):
    ward = Ward(archive, 2)
    ward.feeds["n00"].status(image_version="2.10.0+1", model_version=2, command_counter=2**62)
    ward.nodes["n00"].counter = 2**62  # as after the gateway's clock was set back
    for content in (sign(version="2.9.0"), sign(version="2.10.0+7"), model(2)):
        with pytest.raises(InputError, match="not newer than what n00 runs"):
            ward.push(content, "n00")
    ward.push(model(2), "n00, n01")
    assert ward.run(5) == ["refused", "installed"]
    ward.push(model(3), "n00")
    assert ward.run(5) == ["installed"]


def test_a_rollout_can_be_replaced_and_stopped(archive):
    ward = Ward(archive, 1)
    ward.push(model(2, 200_000))
    ward.run(2)
    replaced = ward.id
    ward.push(model(3, 200_000))
    assert ward.run(2) == ["receiving"]
    assert rollouts.get(archive, replaced).devices[0].state == "cancelled"
    assert rollouts.get(archive, replaced).state == "stopped"
    rollouts.stop(archive, ward.id)
    ward.nodes["n00"].report()
    assert (ward.run(5), len(ward.nodes["n00"].file)) == (["cancelled"], 48_000)


def test_the_command_updates_a_node_through_the_broker(
    live_updater, new_feed, command, sign, keys, tmp_path
):
    folder, image = new_feed().device["state"], sign()
    build = tmp_path / "build" / "eeg" / "zephyr"
    build.mkdir(parents=True)
    (build / "zephyr.signed.bin").write_bytes(image)
    push = ("ota", "push", live_updater.name, tmp_path / "build", "--wait", "--key")
    refused = command(*push, keys[1], state=State(folder))
    assert (refused.returncode, "not signed with" in refused.stderr) == (2, True)
    done = command(*push, keys[0], state=State(folder))
    assert (done.returncode, done.stdout.split()[-1]) == (0, "installed")
    assert live_updater.file == image


def test_waiting_for_a_node_that_is_off_times_out(state, command, tmp_path):
    with Archive.open(state) as archive:
        Feed(archive, "n")
    (tmp_path / "m").write_bytes(model())
    assert command("ota", "push", "n", tmp_path / "m", "--timeout", 0).returncode == 124
    assert command("ota", "status").stdout == "Rollout 1: model 2, running\n  n: waiting\n"


def test_the_api_refuses_what_is_too_large_or_for_nobody(api):
    assert api.post("rollouts?devices=*", content=bytes(7 << 20)).status_code == 413
    assert "no enrolled" in api.post("rollouts?devices=[x", content=model()).json()["detail"]
    assert api.post("rollouts/999/stop").status_code == 404
