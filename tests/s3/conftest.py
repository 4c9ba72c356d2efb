"""One suite for two servers: a test that takes `peer` runs against Tarn and against MinIO.

Both check signatures. What only Tarn promises is in tests/sdk/test_s3*.py.
"""

import socket
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import requests
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from harness import isolate_environment, running, settings
from s3_tools import minio_running, new_bucket, s3_client, storage_options

ROOT_KEY = ("--s3-root-access-key", "root", "--s3-root-secret-key", "rootsecret")


def pytest_configure():
    isolate_environment()


@dataclass(frozen=True)
class Peer:
    """A server, at one address for HTTP and one for HTTPS. MinIO needs a process for each."""

    url: str
    secure_url: str
    authority: Path
    tarn_url: str
    options: dict

    def settings(self, client):
        """What `tarn connect` prints, with this server's address."""
        theirs, ours = (url.removeprefix("http://") for url in (self.tarn_url, self.url))
        return settings(self.tarn_url, client, *ROOT_KEY).replace(theirs, ours)

    def client(self, url=None, **config):
        return s3_client(self.options | {"aws_endpoint_url": url or self.url}, self.authority, **config)


@pytest.fixture(scope="session")
def tarn(tmp_path_factory):
    with running(tmp_path_factory.mktemp("tarn"), "--s3-auth", *ROOT_KEY) as started:
        yield started


@pytest.fixture(scope="session", params=["tarn", "minio"])
def peer(request, tarn, tmp_path_factory):
    folder, options = tmp_path_factory.mktemp("peer"), storage_options(tarn.url, *ROOT_KEY)
    authority = folder / "public.crt"
    if request.param == "tarn":
        authority.write_bytes(requests.get(f"{tarn.url}/_tarn/ca.pem", timeout=60).content)
        yield Peer(tarn.url, tarn.url.replace("http://127.0.0.1", "https://localhost"), authority, tarn.url, options)
        return
    write_certificate(folder)
    keys = options["aws_access_key_id"], options["aws_secret_access_key"]
    with ExitStack() as servers:
        plain = servers.enter_context(minio_running(tmp_path_factory.mktemp("minio"), *keys))
        secure = servers.enter_context(minio_running(tmp_path_factory.mktemp("minio"), *keys, certificates=folder))
        yield Peer(plain, secure, authority, tarn.url, options)


def write_certificate(folder):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "localhost")])
    hosts = x509.SubjectAlternativeName([x509.DNSName("localhost"), x509.DNSName("hosted.localhost")])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    certificate = builder.add_extension(hosts, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    (folder / "public.crt").write_bytes(certificate.public_bytes(pem))
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (folder / "private.key").write_bytes(secret)


@pytest.fixture(scope="session")
def s3(peer):
    return peer.client()


@pytest.fixture
def bucket(s3):
    return new_bucket(s3)


@pytest.fixture
def subdomains(monkeypatch):
    """Resolves NAME.localhost, which not every system does."""
    resolve = socket.getaddrinfo

    def to_loopback(host, *rest, **options):
        return resolve("127.0.0.1" if host.endswith(".localhost") else host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", to_loopback)
