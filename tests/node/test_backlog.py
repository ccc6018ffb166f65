"""Frames that wait in FRAM while the keys change, or while bits flip."""

import struct
from dataclasses import replace

import pytest

from fulmine_gateway.payloads import status
from fulmine_gateway.wire import frame
from fulmine_gateway.wire.frame import Kind
from support.puppet import LONG_MS, numbered

RING = 256


def fill(node, payloads):
    """Those that the node accepted."""
    return [payload for payload in payloads if node.send(0, payload) == 0]


@pytest.fixture
def rekeyed(gateway, device):
    def change(*, old_accepted):
        keys = frame.KeySet.generate()
        gateway.keys = [*(gateway.keys if old_accepted else []), keys]
        return replace(device, xts_key=keys.xts, mac_key=keys.mac)

    return change


@pytest.mark.parametrize("size", [20, 10_000])
def test_refused_frames_in_a_full_outbox_cost_and_delay_no_new_one(boot, gateway, rekeyed, size):
    old = fill(boot(link_up=False, full_speed=False), numbered(4000 if size == 20 else 30, size))
    node, new = boot(device=rekeyed(old_accepted=False), full_speed=False), numbered(60, size, b"n")
    for number, payload in enumerate(new):
        assert node.send(0, payload) == 0
        assert gateway.payloads() == new[: number + 1]
        node.poll(500)
    assert (node.counters().pending, node.counters().lost) == (0, len(old) + 1)
    assert status.decode(gateway.payloads(Kind.STATUS)[-1]).lost > len(old)


def test_old_frames_make_room_in_an_outage_even_while_one_is_on_its_way(boot, gateway, rekeyed):
    fill(boot(8192, link_up=False, full_speed=False), numbered(20))
    node = boot(8192, device=rekeyed(old_accepted=False), full_speed=False)
    node.bytes_per_poll = 7
    new = fill(node, numbered(12, mark=b"new"))
    node.bytes_per_poll = 1 << 20
    assert node.flush(LONG_MS) == 0
    assert gateway.payloads() == new and len(new) == 12


def test_at_full_speed_an_outbox_with_no_room_for_a_status_is_cleared(boot, gateway, rekeyed):
    fill(boot(16_384, link_up=False, full_speed=False), numbered(300, 16))
    node, new = boot(16_384, device=rekeyed(old_accepted=False)), numbered(100, mark=b"new")
    assert fill(node, new) == new
    assert node.flush(LONG_MS) == 0
    assert gateway.payloads() == new
    assert node.now_us() < 30e6


@pytest.mark.parametrize("dies_after", [0, 1, 40])
def test_old_frames_that_the_gateway_takes_outlast_any_outage(boot, gateway, rekeyed, dies_after):
    old = fill(boot(link_up=False), numbered(200))

    def die(_):
        gateway.alive = len(gateway.stored) < dies_after

    gateway.on_frame, gateway.alive = die, dies_after > 0
    node = boot(device=rekeyed(old_accepted=True))
    node.poll(7_200_000)
    gateway.on_frame, gateway.alive = lambda _: None, True
    assert node.flush(LONG_MS) == 0
    assert (gateway.payloads(), node.counters().lost) == (old, 0)


def test_of_two_old_key_sets_only_the_retired_one_is_lost(boot, gateway, rekeyed):
    fill(boot(link_up=False), numbered(100))
    kept = fill(boot(link_up=False, device=rekeyed(old_accepted=False)), numbered(100, mark=b"b"))
    node = boot(device=rekeyed(old_accepted=True))
    assert node.flush(60_000) == 0
    assert (gateway.payloads(), node.counters().lost) == (kept, 101)


def starts(content, count):
    """Where the ring's first frames lie, by docs/reference/frames.md."""
    found = [RING]
    while len(found) < count:
        found.append(found[-1] + 48 + max(16, *struct.unpack_from("<I", content, found[-1] + 4)))
    return found


def flipped(content, offset, bit):
    changed = bytearray(content)
    changed[offset + bit // 8] ^= 1 << bit % 8
    return changed


# Frames of 256 bytes, so that a flipped length can lead to the very start of a later frame.
@pytest.mark.parametrize(("victim", "old_keys"), [(0, False), (3, False), (11, False), (3, True)])
def test_a_flipped_bit_in_a_header_loses_that_frame_alone(
    boot, gateway, fram, device, rekeyed, victim, old_keys
):
    old = fill(boot(link_up=False), numbered(12, 256 - 48))
    whole = fram.read_bytes()
    device = rekeyed(old_accepted=True) if old_keys else device
    # Magic, version and length bit by bit; then kind, stream, sequence and time.
    for bit in [*range(0, 24, 5), *range(32, 52), 63, 24, 65, 131, 140, 200]:
        fram.write_bytes(flipped(whole, starts(whole, 13)[1 + victim], bit))
        gateway.stored.clear()
        node = boot(device=device)
        node.send(0, b"new")
        node.poll(0)
        expected = [*old[:victim], *old[victim + 1 :], b"new"]
        assert gateway.payloads() == expected, bit
        assert node.flush(20_000) == 0
        # Under other keys a frame that takes another's number cannot be told from it.
        assert node.counters().lost == 1 or (old_keys and bit == 131), bit


def test_frames_that_damage_runs_together_are_each_counted(boot, gateway, fram):
    old = fill(boot(link_up=False), numbered(12))
    content = bytearray(fram.read_bytes())
    first, *_, end = starts(content, 8)[4:]
    content[first:end] = bytes(end - first)
    fram.write_bytes(content)
    node = boot()
    assert node.flush(20_000) == 0
    assert (gateway.payloads(), node.counters().lost) == (old[:3] + old[6:], 3)


def test_a_flipped_bit_in_a_state_record_loses_nothing(boot, gateway, fram):
    old = fill(boot(link_up=False), numbered(3))
    whole = fram.read_bytes()
    for bit in range(0, 8 * RING, 61):
        fram.write_bytes(flipped(whole, 0, bit))
        gateway.stored.clear()
        assert boot().flush(20_000) == 0
        assert gateway.payloads() == old, bit
