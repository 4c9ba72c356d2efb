"""Passes connections on to a server on loopback, and times how long clients wait for it. It need not read TLS."""

import select
import socket
import threading
import time
from contextlib import suppress


class Relay:
    def __init__(self, server_port: int) -> None:
        self.server_port = server_port
        self.waits: list[tuple[float, float]] = []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port: int = self.listener.getsockname()[1]
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self) -> None:
        while True:
            client, _ = self.listener.accept()
            threading.Thread(target=self.carry, args=(client,), daemon=True).start()

    def carry(self, client: socket.socket) -> None:
        with client, socket.create_connection(("127.0.0.1", self.server_port)) as server, suppress(ConnectionError):
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.exchange(client, server)

    def exchange(self, client: socket.socket, server: socket.socket) -> None:
        """A wait lasts from the last byte of a request to the first of its answer."""
        asked = None
        while True:
            sender = select.select([client, server], [], [])[0][0]
            data, now = sender.recv(1 << 16), time.perf_counter()
            if not data:
                return
            if sender is server and asked is not None:
                self.waits.append((asked, now))
            asked = now if sender is client else None
            (server if sender is client else client).sendall(data)

    def forget(self) -> None:
        self.waits.clear()

    def seconds_waited(self) -> float:
        """The time in which at least one request awaited its answer."""
        total, counted_to = 0.0, 0.0
        for began, ended in sorted(self.waits):
            total += max(0.0, ended - max(began, counted_to))
            counted_to = max(counted_to, ended)
        return total
