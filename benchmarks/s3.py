"""Times puts, gets and listings on Tarn and on MinIO, one after the other, with the same requests.

usage: s3.py bin/tarn .tools/bin/minio
"""

import argparse
import os
import re
import statistics
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from s3_peers import BUCKET, Connection, Peer, minio, tarn

MIB = 2**20
SMALL = os.urandom(4096)
PART = 16 * MIB
Figures = dict[str, float]


def seconds(peer: Peer, work: Callable[[], object]) -> float:
    started = peer.clock()
    work()
    return peer.clock() - started


def side_by_side(peer: Peer, clients: int, jobs: list[Callable[[Connection], object]]) -> float:
    """Gives the seconds in which the clients, each on a connection of its own, do the jobs."""

    def work(first: int) -> None:
        connection = peer.connect()
        for job in jobs[first::clients]:
            job(connection)

    with ThreadPoolExecutor(clients) as pool:
        return seconds(peer, lambda: list(pool.map(work, range(clients))))


def small(peer: Peer, count: int) -> Figures:
    figures = {}
    for clients in (1, 8):
        keys = [f"small-{clients}/{number}" for number in range(count)]
        for method, body in (("PUT", SMALL), ("GET", b"")):
            links = [peer.link(method, key) for key in keys]
            took = side_by_side(
                peer, clients, [partial(Connection.call, method=method, link=link, body=body) for link in links]
            )
            figures[f"{method.lower()} 4 KiB, {clients} at once, ms each"] = 1000 * took / count
    return figures


def put_in_parts(peer: Peer, key: str, size: int) -> None:
    connection = peer.connect()
    upload = re.findall(rb"<UploadId>(.*?)<", connection.call("POST", peer.link("POST", key, uploads="")))[0].decode()
    parts = {}

    def put_part(number: int, own: Connection) -> None:
        link = peer.link("PUT", key, uploadId=upload, partNumber=str(number))
        etag = own.upload(link, min(PART, size - (number - 1) * PART))
        parts[number] = f"<Part><PartNumber>{number}</PartNumber><ETag>{etag}</ETag></Part>"

    side_by_side(peer, 4, [partial(put_part, number + 1) for number in range(-(-size // PART))])
    listed = "".join(parts[number] for number in sorted(parts))
    body = f"<CompleteMultipartUpload>{listed}</CompleteMultipartUpload>".encode()
    connection.call("POST", peer.link("POST", key, uploadId=upload), body)


def large(peer: Peer, size: int, runs: int) -> Figures:
    connection = peer.connect()
    steps: dict[str, Callable[[], object]] = {
        "put": lambda: connection.upload(peer.link("PUT", "large"), size),
        "get": lambda: connection.download(peer.link("GET", "large"), size),
        "put in parts": lambda: put_in_parts(peer, "parts", size),
    }
    times: dict[str, list[float]] = {name: [] for name in steps}
    for _ in range(runs):
        for name, step in steps.items():
            times[name].append(seconds(peer, step))
        for key in ("large", "parts"):
            connection.call("DELETE", peer.link("DELETE", key))
        os.sync()
    return {f"{name}, {size / 1e9:g} GB, s": statistics.median(taken) for name, taken in times.items()}


def memory(peer: Peer, size: int) -> Figures:
    samples = [peer.server.resident_mib()]
    done = threading.Event()

    def watch() -> None:
        while not done.wait(0.05):
            samples.append(peer.server.resident_mib())

    threading.Thread(target=watch, daemon=True).start()
    connection = peer.connect()
    connection.upload(peer.link("PUT", "huge"), size)
    done.set()
    connection.call("DELETE", peer.link("DELETE", "huge"))
    os.sync()
    return {f"memory before a put of {size / 1e9:g} GB, MiB": samples[0], "most memory during it, MiB": max(samples)}


def list_all(peer: Peer, expected: int) -> None:
    connection = peer.connect()
    query, found = {"list-type": "2", "prefix": "many/"}, 0
    while True:
        page = connection.call("GET", peer.link("GET", "", **query))
        found += page.count(b"<Key>")
        if not (token := re.search(rb"<NextContinuationToken>(.+?)<", page)):
            break
        query["continuation-token"] = token[1].decode()
    if found != expected:
        raise SystemExit(f"{peer.name} listed {found} keys of {expected}")


def listing(peer: Peer, count: int) -> Figures:
    """One key in a thousand is put. The rest are hard links to what the server made of it: puts would take minutes."""
    folder = peer.objects / BUCKET / "many"
    for first in range(0, count, 1000):
        peer.connect().call("PUT", peer.link("PUT", f"many/{first}"), b"content")
        original = folder / str(first)
        inside = [f"/{file.name}" for file in original.iterdir()] if original.is_dir() else []
        for number in range(first + 1, min(first + 1000, count)):
            if inside:
                os.mkdir(f"{folder}/{number}")
            for name in inside or [""]:
                os.link(f"{original}{name}", f"{folder}/{number}{name}")
    os.sync()
    return {
        f"list {count:,} keys, {when}, s": seconds(peer, lambda: list_all(peer, count)) for when in ("first", "again")
    }


def measure(peer: Peer, scale: float, runs: int) -> Figures:
    figures = small(peer, int(1000 * scale))
    figures |= memory(peer, int(5e9 * scale))
    figures |= large(peer, int(1e9 * scale), runs)
    return figures | listing(peer, int(100_000 * scale))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tarn")
    parser.add_argument("minio")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the large sizes and the counts")
    parser.add_argument("--runs", type=int, default=3, help="of the large puts and gets, whose median is shown")
    parser.add_argument(
        "--cpu", action="store_true", help="counts the server's CPU time, which a busy machine changes less"
    )
    options = parser.parse_args()
    results: dict[str, Figures] = {}
    with tempfile.TemporaryDirectory(prefix="s3-benchmark-") as folder:
        for start, binary in ((tarn, options.tarn), (minio, options.minio)):
            with start(binary, Path(tempfile.mkdtemp(dir=folder))) as peer:
                if options.cpu:
                    peer.clock = peer.cpu_seconds
                results[peer.name] = measure(peer, options.scale, options.runs)
            os.sync()
        print(f"| | {' | '.join(results)} |\n|---|---|---|")
        for row in results["Tarn"]:
            print(f"| {row} | {' | '.join(f'{figures[row]:.2f}' for figures in results.values())} |", flush=True)


if __name__ == "__main__":
    main()
