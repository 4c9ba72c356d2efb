"""Starts Tarn or MinIO on loopback, and sends it S3 requests with as little of the client's time as may be."""

import http.client
import os
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from botocore.auth import S3SigV4QueryAuth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from server import Server

BUCKET = "benchmark"
KEY, SECRET = "benchmark", "benchmarksecret"
BLOCK = memoryview(os.urandom(2**20))


class Refused(Exception):
    """The server answered, and the answer was a failure."""


class Connection:
    """One keep-alive connection. Not for use by two threads."""

    def __init__(self, port: int) -> None:
        self.http = http.client.HTTPConnection("127.0.0.1", port, timeout=300)

    def response(self) -> http.client.HTTPResponse:
        response = self.http.getresponse()
        if response.status >= 300:
            raise Refused(f"{response.status} {response.read()[:300]!r}")
        return response

    def call(self, method: str, link: str, body: bytes = b"") -> bytes:
        self.http.request(method, link, body or None)
        reply = self.response().read()
        if b"<Error>" in reply[:200]:
            raise Refused(repr(reply[:300]))
        return reply

    def upload(self, link: str, size: int) -> str:
        """Puts so many bytes, and gives their ETag."""
        blocks = (BLOCK[: size - sent] for sent in range(0, size, len(BLOCK)))
        self.http.request("PUT", link, blocks, {"Content-Length": str(size)})
        response = self.response()
        response.read()
        return response.headers["ETag"]

    def download(self, link: str, size: int) -> None:
        self.http.request("GET", link)
        response, block, received = self.response(), bytearray(len(BLOCK)), 0
        while count := response.readinto(block):
            received += count
        if received != size:
            raise Refused(f"got {received} bytes of {size}")


@dataclass
class Peer:
    name: str
    server: Server
    objects: Path
    """The folder that has a folder for each bucket."""
    clock: Callable[[], float] = time.perf_counter

    def cpu_seconds(self) -> float:
        user, system = Path(f"/proc/{self.server.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def connect(self) -> Connection:
        return Connection(self.server.port)

    def link(self, method: str, key: str, **query: str) -> str:
        """Gives a presigned path, so that the signing need not be timed."""
        origin = f"http://127.0.0.1:{self.server.port}"
        request = AWSRequest(method, f"{origin}/{BUCKET}/{key}".removesuffix("/"), params=query)
        S3SigV4QueryAuth(Credentials(KEY, SECRET), "s3", "us-east-1").add_auth(request)
        return str(request.url).removeprefix(origin)


@contextmanager
def running(peer: Peer) -> Iterator[Peer]:
    peer.server.launch()
    try:
        deadline = time.monotonic() + 60
        while True:
            try:
                peer.connect().call("PUT", peer.link("PUT", ""))
                break
            except (OSError, http.client.HTTPException, Refused):
                if time.monotonic() > deadline or peer.server.process.poll() is not None:
                    raise
                time.sleep(0.1)
        yield peer
    finally:
        peer.server.kill()


def tarn(binary: str, folder: Path) -> AbstractContextManager[Peer]:
    return running(Peer("Tarn", Server(binary + " up --data-dir {dir} --port {port}", folder), folder / "lake"))


def minio(binary: str, folder: Path) -> AbstractContextManager[Peer]:
    settings = f"MINIO_ROOT_USER={KEY} MINIO_ROOT_PASSWORD={SECRET}"
    settings += " MINIO_UPDATE=off MINIO_CALLHOME_ENABLE=off MINIO_BROWSER=off"
    command = f"env -i PATH=/usr/bin:/bin HOME={{dir}} {settings} {binary}"
    command += " server --quiet --address 127.0.0.1:{port} {dir}/data"
    return running(Peer("MinIO", Server(command, folder), folder / "data"))
