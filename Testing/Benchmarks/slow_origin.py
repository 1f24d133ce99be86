"""An emulated slow origin: serves ranges of a folder's files on loopback, and prints its port.

Each request waits 5 ms, and then for its turn on one link of 100 MB/s that all connections share.
"""

import heapq
import os
import re
import select
import socket
import sys
import time
from functools import lru_cache
from pathlib import Path

LATENCY_SECONDS = 5e-3
BYTES_PER_SECOND = 100e6
REQUEST = re.compile(rb"GET /([\w./-]+) .*?bytes=(\d+)-(\d+)", re.DOTALL)
HEADER = b"HTTP/1.1 206 OK\r\nContent-Range: bytes %d-%d/%d\r\nContent-Length: %d\r\n\r\n"


@lru_cache(maxsize=256)
def opened(path: Path) -> tuple[object, int, int]:
    file = path.open("rb")
    return file, file.fileno(), path.stat().st_size


def answer(folder: Path, request: bytes) -> bytes:
    match = REQUEST.match(request)
    if not match or b".." in match[1] or not (folder / match[1].decode()).is_file():
        return b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"
    _, descriptor, size = opened(folder / match[1].decode())
    first = int(match[2])
    body = os.pread(descriptor, int(match[3]) + 1 - first, first)
    return HEADER % (first, first + len(body) - 1, size, len(body)) + body


def serve(folder: Path) -> None:
    listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
    print(listener.getsockname()[1], flush=True)
    poller = select.epoll()
    poller.register(listener, select.EPOLLIN)
    clients: dict[int, socket.socket] = {}
    due: list[tuple[float, socket.socket, bytes]] = []
    link_free = 0.0
    while True:
        # Unlike epoll, select can wait for less than a millisecond.
        select.select([poller], [], [], max(due[0][0] - time.monotonic(), 0) if due else None)
        for descriptor, _ in poller.poll(0):
            if descriptor == listener.fileno():
                client = listener.accept()[0]
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                clients[client.fileno()] = client
                poller.register(client, select.EPOLLIN)
            elif request := receive(clients[descriptor]):
                ready = time.monotonic() + LATENCY_SECONDS
                reply = answer(folder, request)
                link_free = max(link_free, ready) + len(reply) / BYTES_PER_SECOND
                heapq.heappush(due, (link_free, clients[descriptor], reply))
            else:
                clients.pop(descriptor).close()
        while due and due[0][0] <= time.monotonic():
            _, client, reply = heapq.heappop(due)
            try:
                client.sendall(reply)
            except OSError:
                continue


def receive(client: socket.socket) -> bytes:
    """On loopback, a request arrives in one piece."""
    try:
        return client.recv(65536)
    except OSError:
        return b""


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
