"""Delivery from the FRAM outbox: through silence, full memory, resets and power cuts."""

import errno
import random
from contextlib import suppress
from dataclasses import replace

import pytest

from fulmine.device import Device
from fulmine_gateway.payloads import status
from fulmine_gateway.wire import frame
from fulmine_gateway.wire.frame import Kind
from support.puppet import LONG_MS, PowerCut, numbered


def send_all(node, payloads):
    return [node.send(0, payload) for payload in payloads]


def statuses(gateway):
    return [status.decode(payload) for payload in gateway.payloads(Kind.STATUS)]


def test_full_speed_waits_for_room_and_has_one_status_frame(boot, gateway):
    node, payloads = boot(outbox=4096), numbered(200, 1100)
    node.bytes_per_poll = 700
    assert not any(send_all(node, payloads))
    node.poll(150_000)
    assert node.close(LONG_MS) == 0
    assert gateway.payloads() == payloads
    assert list(gateway.stored) == [(1, sequence) for sequence in range(201)]
    (only,) = statuses(gateway)
    assert only == status.Status(
        os="baremetal",
        emulator="renode",
        name="puppet",
        version="1.2.3",
        full_speed=True,
        max_downlink=4096,
        takes_commands=True,
        modelled_s=0,
        energy_uj=0,
        regions_uj=only.regions_uj,
    )
    assert "uplink: sent=201 acknowledged=201 pending=0 lost=0 resent=0 " in node.console()


def test_real_time_counts_a_loss_leaves_a_gap_and_reports_it(boot, gateway):
    node = boot(outbox=8704, full_speed=False, link_up=False)
    assert send_all(node, numbered(10, 1000)) == [0] * 7 + [-errno.ENOSPC] * 3
    assert node.now_us() == 0
    node.link_up = True
    node.flush(LONG_MS)
    node.send(0, b"after")
    node.poll(2000)
    assert [f.sequence for f in gateway.frames(Kind.OPAQUE)] == [1, 2, 3, 4, 5, 6, 7, 11]
    assert [s.lost for s in statuses(gateway)] == [0, 3]
    assert node.counters().lost == 3


def test_real_time_has_a_status_frame_each_minute(boot, gateway):
    boot(full_speed=False).poll(150_000)
    assert [round(f.time_us / 1e6) for f in gateway.frames(Kind.STATUS)] == [0, 60, 120]


def test_a_status_has_the_boards_cost_and_as_many_regions_as_fit(boot, gateway):
    """The puppet's board draws 2 mW, in 64 equal regions with the longest names."""
    boot(full_speed=False).poll(150_000)
    reports = statuses(gateway)
    assert [each.power_mw for each in reports] == [None, 2, 2]
    assert [(each.modelled_s, each.energy_uj) for each in reports] == [
        (seconds, 2000 * seconds) for seconds in (0, 60, 120)
    ]
    assert list(reports[1].regions_uj.items())[:8] == [(f"{n:031}", 1875) for n in range(8)]


def test_an_idle_link_is_left_alone_until_its_next_status(boot):
    node = boot(full_speed=False)
    node.poll(10_000)
    assert node.serve() == 50_000
    node.link_up = False
    node.send(0, b"unanswered")
    assert node.serve() == 500


def test_a_silent_gateway_gets_the_same_bytes_less_and_less_often(boot, gateway):
    node = boot()
    gateway.alive = False
    send_all(node, numbered(100))
    assert len(gateway.arrivals) == 64
    assert node.flush(120_000) == -errno.ETIMEDOUT
    # After 5, 15, 35, 75 and 115 s.
    assert gateway.arrivals == gateway.arrivals[:64] * 6
    node.poll(3_600_000)
    gateway.alive = True
    assert node.flush(LONG_MS) == 0
    assert gateway.payloads() == numbered(100)
    assert node.counters().lost == 0


def test_a_reset_keeps_the_frames_and_the_status_names_the_last_stream(boot, gateway):
    node = boot(link_up=False)
    node.poll(7000)
    send_all(node, numbered(5))
    assert boot().flush(LONG_MS) == 0
    assert gateway.payloads() == numbered(5)
    last = statuses(gateway)[-1]
    assert (last.previous_stream, last.previous_frames) == ("0000000000000001", 6)
    assert (last.previous_us, last.pending) == (7_000_000, 6)


def test_a_stream_that_begins_with_a_full_outbox_still_gets_its_status(boot, gateway):
    send_all(boot(outbox=4096, full_speed=False, link_up=False), numbered(40, 100))
    node = boot(outbox=4096, full_speed=False, link_up=False)
    assert node.send(0, bytes(1000)) == -errno.ENOSPC
    node.link_up = True
    assert node.flush(LONG_MS) == 0
    assert gateway.stored[2, 0].kind == Kind.STATUS


def test_a_restored_snapshot_starts_a_stream_and_a_session(boot, gateway):
    node = boot()
    node.send(0, b"before")
    node.poll(3000)
    restarts = node.restarts
    node.stream(2**64 - 1)
    node.send(0, b"after")
    assert node.flush(LONG_MS) == 0
    assert node.restarts == restarts + 1
    after = gateway.stored[2**64 - 1, 1]
    assert (after.payload, after.time_us) == (b"after", 0)
    assert statuses(gateway)[-1].previous_frames == 2


def test_opening_again_in_one_stream_repeats_no_number(boot, gateway):
    node = boot()
    for payload in numbered(3):
        node.send(0, payload)
        assert node.close(LONG_MS) == 0
        node.drop_session()
        assert node.init(0, "", "") == 0
    assert gateway.payloads() == numbered(3)


@pytest.mark.parametrize(("before", "after"), [(16_384, 65_536), (65_536, 16_384), (65_536, 4096)])
def test_the_outbox_can_change_its_size_and_stays_inside_it(boot, gateway, fram, before, after):
    send_all(boot(before, link_up=False), numbered(20))
    scratch = fram.read_bytes()[after:]
    node = boot(after)
    later = [bytes(after // 2)] * 5
    assert not any(send_all(node, later))
    assert node.flush(LONG_MS) == 0
    assert gateway.payloads() == numbered(20) + later
    assert node.counters().lost == 0
    assert fram.read_bytes()[after:] == scratch


def test_frames_under_retired_keys_do_not_keep_the_outbox_from_shrinking(boot, gateway, device):
    send_all(boot(link_up=False), numbered(20))
    gateway.keys = [keys := frame.KeySet.generate()]
    node = boot(4096, device=replace(device, xts_key=keys.xts, mac_key=keys.mac))
    assert (node.send(0, b"new"), node.flush(LONG_MS)) == (0, 0)
    assert (gateway.payloads(), node.counters().lost) == ([b"new"], 21)


def test_another_devices_frames_are_not_sent(boot, gateway, registry):
    send_all(boot(link_up=False, device=Device.from_json(registry.ensure("other"))), numbered(3))
    node = boot()
    assert node.flush(LONG_MS) == 0
    assert (len(gateway.arrivals), node.counters().lost) == (1, 4)


@pytest.mark.parametrize(("old_accepted", "count"), [(True, 100), (False, 5), (False, 100)])
def test_frames_under_old_keys_are_delivered_or_counted_but_never_block(
    boot, gateway, device, old_accepted, count
):
    send_all(boot(link_up=False), numbered(count))
    keys = frame.KeySet.generate()
    gateway.keys = [*gateway.keys[:old_accepted], keys]
    node = boot(device=replace(device, xts_key=keys.xts, mac_key=keys.mac))
    node.send(0, b"new")
    node.poll(0)
    assert b"new" in gateway.payloads()
    assert node.flush(20_000) == 0
    assert gateway.payloads() == [*numbered(count * old_accepted), b"new"]
    assert node.counters().lost == (count + 1) * (not old_accepted)


def test_scribbles_in_fram_lose_frames_but_never_block_or_crash(boot, gateway, fram):
    rng = random.Random(4)
    for attempt in range(40):
        send_all(boot(8192, link_up=False), numbered(12, 100))
        with fram.open("r+b") as file:
            for _ in range(rng.choice([1, 3, 40])):
                file.seek(rng.randrange(rng.choice([256, 2200])))
                file.write(rng.randbytes(1))
        node = boot(8192)
        assert node.flush(900_000) == 0
        node.send(1, bytes([attempt]))
        assert node.flush(LONG_MS) == 0
    assert gateway.payloads(1) == [bytes([attempt]) for attempt in range(40)]


def test_every_accepted_frame_survives_power_cuts_and_a_bad_network(boot, gateway):
    rng, accepted, offered, cuts = random.Random(5), [], set(), 0
    for _ in range(150):
        node = boot(outbox=6000)
        node.bytes_per_poll = rng.choice([100, 1000, 10_000])
        node.cut_power_after(rng.randrange(rng.choice([300, 12_000])))
        try:
            while True:
                offered.add(payload := rng.randbytes(rng.choice([8, 40, 900, 2500])))
                assert node.send(0, payload) == 0
                accepted.append(payload)
                rng.shuffle(node.downlink)
                if node.downlink and rng.random() < 0.2:
                    node.downlink.pop()
                if rng.random() < 0.1:
                    node.drop_session()
        except PowerCut:
            cuts += 1
    assert boot(outbox=6000).flush(LONG_MS) == 0
    stored = gateway.payloads()
    assert cuts == 150 and len(accepted) > 300
    assert set(accepted) <= set(stored) <= offered
    assert len(set(stored)) == len(stored)
    assert all(frame.is_authentic(gateway.name, gateway.keys[0], m) for m in gateway.arrivals)
    assert statuses(gateway)[-1].lost == 0


def test_a_cut_at_each_byte_of_a_frames_commit_leaves_it_whole_or_absent(boot, gateway):
    frame_bytes, record_bytes = 48 + 16, 128
    for budget in range(frame_bytes - 1, frame_bytes + record_bytes + 1):
        node = boot(link_up=False)
        node.send(0, b"kept %d" % budget)
        node.cut_power_after(budget)
        with suppress(PowerCut):
            node.send(1, bytes([budget]))
    assert boot().flush(LONG_MS) == 0
    assert len(gateway.payloads()) == record_bytes + 2
    # A record's last bytes may happen to be in place already.
    assert bytes([frame_bytes + record_bytes]) in gateway.payloads(1)
    assert min(gateway.payloads(1))[0] > frame_bytes + record_bytes - 4
    assert len(gateway.arrivals) == len(gateway.stored)


def test_a_frame_acknowledged_during_its_resend_is_not_overwritten(boot, gateway):
    node = boot(outbox=4096)
    node.flush(LONG_MS)
    node.send(0, b"a" * 3000)
    late = node.downlink.pop()
    node.drop_session()
    node.bytes_per_poll = 100
    node.poll(0)
    node.downlink.append(late)
    node.poll(0)
    node.send(0, b"b" * 3000)
    assert node.flush(LONG_MS) == 0
    assert gateway.arrivals[1] == gateway.arrivals[2]
    assert gateway.payloads() == [b"a" * 3000, b"b" * 3000]


def test_one_damaged_frame_does_not_take_untried_old_key_frames_with_it(
    boot, gateway, device, fram
):
    send_all(boot(link_up=False), numbered(100))
    content = bytearray(fram.read_bytes())
    content[content.index(b"FM\x01\x04") + 40] ^= 1
    fram.write_bytes(content)
    gateway.keys.append(keys := frame.KeySet.generate())
    node = boot(device=replace(device, xts_key=keys.xts, mac_key=keys.mac))
    assert node.flush(LONG_MS) == 0
    assert (gateway.payloads(), node.counters().lost) == (numbered(100), 1)
