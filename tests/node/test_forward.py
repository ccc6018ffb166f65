"""`--forward`: the host reaches a server on the node."""

import socket
import struct
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from fulmine.emulators.base import Forward
from fulmine.launch import forwards
from fulmine.launch.options import Options
from fulmine_base.errors import InputError
from support.firmware import EMULATORS, run_c
from support.flaky_link import LOOPBACK

# lwIP comes with the uplink, but its headers do not.
GREETER = """
    #include <fulmine/uplink.h>
    void *tcp_new(void), *tcp_listen_with_backlog(void *pcb, uint8_t backlog);
    int8_t tcp_bind(void *pcb, const void *address, uint16_t port);
    int8_t tcp_write(void *pcb, const void *data, uint16_t length, uint8_t flags);
    void tcp_accept(void *pcb, int8_t (*accept)(void *, void *, int8_t));
    static int greeted;
    static int8_t greet(void *argument, void *pcb, int8_t error)
    {
        greeted++;
        return tcp_write(pcb, "hello", 5, 0);
    }
    int main(void)
    {
        fulmine_uplink_init(NULL);
        void *server = tcp_new();
        tcp_bind(server, NULL, 7);
        tcp_accept(tcp_listen_with_backlog(server, 1), greet);
        while (greeted < 2) fulmine_uplink_poll(100);
        return 0;
    }
"""


def bound(kind=socket.SOCK_STREAM):
    held = socket.socket(type=kind)
    held.bind((LOOPBACK, 0))
    return held


@pytest.mark.slow
@pytest.mark.parametrize("emulator", EMULATORS)
def test_the_host_reaches_the_node_by_tcp_and_udp(link, tmp_path, emulator):
    with bound() as stream, bound(socket.SOCK_DGRAM) as datagrams:
        tcp, udp = stream.getsockname(), datagrams.getsockname()
    options = {"forward": [f"{tcp[1]}:7", f"{udp[1]}:9/udp"], "pcap": tmp_path / "net.pcap"}
    greetings = []
    with ThreadPoolExecutor() as pool, socket.socket(type=socket.SOCK_DGRAM) as sender:
        run = pool.submit(run_c, GREETER, emulator, link=link, full_speed=False, **options)
        while not run.done():
            with suppress(OSError), socket.create_connection(tcp) as connection:
                greetings.append(connection.recv(5))
                sender.sendto(b"knock", udp)
            with suppress(TimeoutError):
                run.result(0.1)
    assert run.result().exit_code == 0 and b"hello" in greetings
    # The node has no UDP, so the capture must show the port, the length and the payload.
    traffic = options["pcap"].read_bytes()
    assert traffic[: traffic.index(b"knock")][-6:-2] == struct.pack(">HH", 9, 8 + 5)


def test_a_forward_is_read_as_it_is_typed():
    assert forwards.parse(["8080:80", " 8080:80/TCP", "8080:53/udp"]) == [
        Forward("tcp", 8080, 80),
        Forward("udp", 8080, 53),
    ]


@pytest.mark.parametrize(
    "texts", [["80"], ["0:80"], ["80:65536"], ["80:80/sctp"], ["0.0.0.0:80:80"], ["80:1", "80:2"]]
)
def test_a_bad_forward_is_refused(texts):
    with pytest.raises(InputError, match="--forward"):
        forwards.parse(texts)


@pytest.mark.parametrize(
    ("kind", "name"), [(socket.SOCK_STREAM, "tcp"), (socket.SOCK_DGRAM, "udp")]
)
def test_a_port_in_use_is_named(kind, name):
    with bound(kind) as held:
        port = held.getsockname()[1]
        with pytest.raises(InputError, match=f"cannot listen on {port}/{name}"):
            Options(forward=[f"{port}:7/{name}"]).check()
