"""Keys and bodies that are easily mangled on their way."""

import gzip
import random

MIB = 1 << 20

KEYS = [
    "with space.csv",
    " padded ",
    "a+b=c&d.csv",
    "100%.csv",
    "already%20encoded%2F.csv",
    "what?#fragment",
    "semi;colon,comma",
    "<tag>&amp;'single'\"double\"",
    "day=2024-01-01 00:00:00/part-0.parquet",
    "caf\u00e9/\u65e5\u672c\u8a9e/\U0001f600.txt",
    "tilde~star*(round)[square]{curly}!$@^`|",
    ".hidden",
    "dots...",
    "-dash",
    "x" * 200,
]

TEXT = "id,name\n1,café\n"

BODIES = {
    "empty": b"",
    "utf-8-bom": TEXT.encode("utf-8-sig"),
    "utf-16": TEXT.encode("utf-16"),
    "windows": TEXT.replace("\n", "\r\n").encode("cp1252"),
    "gzip": gzip.compress(TEXT.encode()),
    "like-chunks": b"5;chunk-signature=00\r\nhello\r\n0\r\n\r\n",
    "every-byte": bytes(range(256)),
}


def noise(size, seed=0):
    return random.Random(seed).randbytes(size)
