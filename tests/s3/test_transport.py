"""How a request travels: addresses, TLS, checksums, links, and bodies that are broken."""

import base64
import hashlib
import socket
import zlib
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import pytest
import requests
from s3_tools import new_bucket, refused
from samples import BODIES, KEYS, MIB, noise

DIGESTS = {
    "CRC32": lambda body: zlib.crc32(body).to_bytes(4),
    "SHA1": lambda body: hashlib.sha1(body).digest(),
    "SHA256": lambda body: hashlib.sha256(body).digest(),
}


def encoded(digest):
    return base64.b64encode(digest).decode()


def link(s3, call, bucket, key, seconds=600, **params):
    return s3.generate_presigned_url(call, {"Bucket": bucket, "Key": key} | params, ExpiresIn=seconds)


@pytest.mark.parametrize("secure", [False, True])
def test_the_bucket_in_the_host_name(peer, subdomains, secure):
    url = peer.secure_url if secure else peer.url.replace("127.0.0.1", "localhost")
    s3 = peer.client(url, s3={"addressing_style": "virtual"})
    s3.create_bucket(Bucket="hosted")
    s3.put_object(Bucket="hosted", Key="api/a b", Body=b"1")
    assert [entry["Key"] for entry in s3.list_objects_v2(Bucket="hosted")["Contents"]] == ["api/a b"]
    assert peer.client(url).get_object(Bucket="hosted", Key="api/a b")["Body"].read() == b"1"
    address = link(s3, "get_object", "hosted", "api/a b")
    assert urlsplit(address).hostname == "hosted.localhost"
    assert requests.get(address, verify=str(peer.authority), timeout=60).content == b"1"
    s3.delete_object(Bucket="hosted", Key="api/a b")
    s3.delete_bucket(Bucket="hosted")


@pytest.mark.parametrize("algorithm", DIGESTS)
@pytest.mark.parametrize("secure", [False, True])
def test_checksums_in_a_header_and_in_a_trailer(peer, secure, algorithm):
    """Over HTTPS boto3 sends aws-chunked bodies, with the checksum after them."""
    s3, field = peer.client(peer.secure_url if secure else peer.url), f"Checksum{algorithm}"
    name = {"Bucket": new_bucket(s3), "Key": "a"}
    for body in (BODIES["like-chunks"], noise(2 * MIB + 1)):
        want = encoded(DIGESTS[algorithm](body))
        assert s3.put_object(**name, Body=body, ChecksumAlgorithm=algorithm)[field] == want
        got = s3.get_object(**name, ChecksumMode="ENABLED")
        assert (got[field], got["Body"].read(), got.get("ContentEncoding", "")) == (want, body, "")
    with refused(400, "BadDigest", "XAmzContentChecksumMismatch"):
        s3.put_object(**name, Body=b"other", **{field: want})
    assert s3.get_object(**name, Range="bytes=1-3")["Body"].read() == body[1:4]


def test_a_wrong_md5_is_refused(s3, bucket):
    right = encoded(hashlib.md5(b"old").digest())
    s3.put_object(Bucket=bucket, Key="a", Body=b"old", ContentMD5=right)
    for code, digest in {"BadDigest": right, "InvalidDigest": "short"}.items():
        with refused(400, code):
            s3.put_object(Bucket=bucket, Key="a", Body=b"new", ContentMD5=digest)
    assert s3.get_object(Bucket=bucket, Key="a")["Body"].read() == b"old"


def test_a_body_that_changed_after_signing_is_refused(peer, bucket):
    s3 = peer.client(request_checksum_calculation="when_required")
    s3.meta.events.register("before-send.s3.PutObject", lambda request, **_: setattr(request, "body", b"two"))
    with refused(400, "XAmzContentSHA256Mismatch"):
        s3.put_object(Bucket=bucket, Key="a", Body=b"one")
    assert s3.list_objects_v2(Bucket=bucket)["KeyCount"] == 0


def test_a_cut_off_upload_leaves_the_old_object(s3, bucket):
    s3.put_object(Bucket=bucket, Key="a", Body=b"old")
    url = urlsplit(link(s3, "put_object", bucket, "a"))
    with socket.create_connection((url.hostname, url.port), timeout=60) as connection:
        head = f"PUT {url.path}?{url.query} HTTP/1.1\r\nHost: {url.netloc}\r\nContent-Length: {2 * MIB}\r\n\r\n"
        connection.sendall(head.encode() + noise(MIB))
        connection.shutdown(socket.SHUT_WR)
        assert connection.makefile("rb").readline().startswith(b"HTTP/1.1 4")
    assert s3.get_object(Bucket=bucket, Key="a")["Body"].read() == b"old"
    assert s3.list_objects_v2(Bucket=bucket)["KeyCount"] == 1


def test_an_upload_must_say_its_size(s3, bucket):
    reply = requests.put(link(s3, "put_object", bucket, "a"), data=iter([b"unsized"]), timeout=60)
    assert (reply.status_code, "MissingContentLength" in reply.text) == (411, True)


def test_presigned_links(s3, bucket):
    for key in KEYS:
        requests.put(link(s3, "put_object", bucket, key), data=key.encode(), timeout=60).raise_for_status()
        assert requests.get(link(s3, "get_object", bucket, key), timeout=60).content == key.encode()
    named = link(s3, "get_object", bucket, KEYS[0], ResponseContentDisposition="attachment; filename=a.csv")
    assert requests.get(named, timeout=60).headers["Content-Disposition"] == "attachment; filename=a.csv"
    assert requests.delete(link(s3, "delete_object", bucket, KEYS[0]), timeout=60).status_code == 204
    assert requests.get(named, timeout=60).status_code == 404


def test_links_expire(s3, bucket, monkeypatch):
    s3.put_object(Bucket=bucket, Key="a", Body=b"1")
    too_long = requests.get(link(s3, "get_object", bucket, "a", 8 * 24 * 3600), timeout=60)
    assert (too_long.status_code, "AuthorizationQueryParametersError" in too_long.text) == (400, True)
    with monkeypatch.context() as patch:
        patch.setattr("botocore.auth.get_current_datetime", lambda: datetime.now(UTC) - timedelta(hours=1))
        old = link(s3, "get_object", bucket, "a", 60)
    reply = requests.get(old, timeout=60)
    assert (reply.status_code, "Request has expired" in reply.text) == (403, True)
