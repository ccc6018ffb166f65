"""A TCP relay on loopback, between a node and its broker, that can drop or freeze the link."""

import select
import socket
import threading
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field

LOOPBACK = "127.0.0.1"


@dataclass
class Connection:
    """What a test's `meddle` function sees and sets, whenever the node has sent something."""

    number: int
    upstream: bytearray = field(default_factory=bytearray)
    dropped: bool = False
    frozen: bool = False
    """Both ends stay open, and nothing passes any more."""


class FlakyLink:
    def __init__(self, listener, broker_port, meddle):
        self.port = listener.getsockname()[1]
        self.connections = []
        self.stopping = False
        self._listener, self._broker_port, self._meddle = listener, broker_port, meddle

    def accept(self):
        threads = []
        while not self.stopping:
            if select.select([self._listener], [], [], 0.2)[0]:
                self.connections.append(connection := Connection(len(self.connections)))
                node = self._listener.accept()[0]
                threads.append(threading.Thread(target=self._carry, args=(node, connection)))
                threads[-1].start()
        for thread in threads:
            thread.join()

    def _carry(self, node, connection):
        with node, suppress(OSError), ExitStack() as stack:
            broker = stack.enter_context(socket.create_connection((LOOPBACK, self._broker_port)))
            for end in (node, broker):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while not self.stopping:
                for end in select.select([] if connection.frozen else [node, broker], [], [], 0.2)[
                    0
                ]:
                    data = end.recv(4096)
                    if end is node:
                        connection.upstream += data
                        self._meddle(connection)
                    if not data or connection.dropped:
                        return
                    if not connection.frozen:
                        (broker if end is node else node).sendall(data)


@contextmanager
def flaky_link(broker_port, meddle=lambda connection: None):
    with socket.create_server((LOOPBACK, 0)) as listener:
        link = FlakyLink(listener, broker_port, meddle)
        thread = threading.Thread(target=link.accept)
        thread.start()
        try:
            yield link
        finally:
            link.stopping = True
            thread.join()
