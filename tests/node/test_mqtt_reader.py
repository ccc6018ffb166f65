"""The bare-metal port's reader of MQTT packets. Its writer meets Mosquitto in test_link.py."""

import random

import pytest

from support.mqtt_packets import (
    COMPLETE,
    CONNACK,
    LONGEST,
    MALFORMED,
    PINGRESP,
    PUBACK,
    PUBLISH,
    SUBACK,
    packet,
    publish,
)


def test_packets_come_out_the_same_however_the_stream_is_cut(power_on):
    node, rng = power_on(), random.Random(7)
    big = rng.randbytes(LONGEST)
    cases = [
        (packet(0x20, b"\0\0"), (CONNACK, False, 0, b"")),
        (packet(0x20, b"\0\5"), (CONNACK, True, 0, b"")),
        (packet(0x90, b"\0\1\1"), (SUBACK, False, 0, b"")),
        (packet(0x90, b"\0\1\x80"), (SUBACK, True, 0, b"")),
        (packet(0x40, b"\xff\xff"), (PUBACK, False, 0, b"")),
        (packet(0xD0, b""), (PINGRESP, False, 0, b"")),
        (publish(b"plain"), (PUBLISH, False, 0, b"plain")),
        (publish(big, 65_535, b"t" * 64), (PUBLISH, False, 65_535, big)),
        (publish(big + b"!", 2), (PUBLISH, False, 2, b"")),
        (publish(big * 40, 3), (PUBLISH, False, 3, b"")),
    ]
    for _ in range(30):
        rng.shuffle(cases)
        stream = b"".join(data for data, _ in cases)
        cuts = sorted(rng.choices(range(len(stream)), k=30) + rng.choices(range(40), k=10))
        node.packets.clear()
        assert (
            node.mqtt(*(stream[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)))
            == COMPLETE
        )
        assert node.packets == [expected for _, expected in cases]


@pytest.mark.parametrize(
    "data",
    [
        b"\x30\xff\xff\xff\xff",
        packet(0x30, b""),
        packet(0x30, b"\0\5abc"),
        packet(0x32, b"\0\1a\0"),
        packet(0x34, b"\0\1a\0\1"),
        publish(b"", topic=b"t" * 65),
        packet(0x20, b"\0"),
        packet(0xD0, b"\0"),
        packet(0x10, b""),
    ],
)
def test_a_malformed_packet_is_refused(power_on, data):
    node = power_on()
    assert node.mqtt(data) == MALFORMED
    assert not node.packets
