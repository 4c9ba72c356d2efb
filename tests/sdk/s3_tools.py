"""Points S3's clients at Tarn or at MinIO, with the settings of `tarn connect`."""

import json
import os
import subprocess
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import boto3
import pytest
import requests
from botocore.config import Config
from botocore.exceptions import ClientError
from harness import ROOT, START_SECONDS, free_port, settings, tail

TOOLS = ROOT / ".tools" / "bin"


def storage_options(url: str, *flags: str) -> dict[str, str]:
    """The endpoint, keys and region of the Tarn at `url`, as delta-rs takes them."""
    return dict(json.loads(settings(url, "storage-options", *flags)))


def s3_client(options: dict[str, str], verify: Path | None = None, **config: Any) -> Any:
    """A boto3 client that never retries, so that a failure shows."""
    return boto3.client(
        "s3",
        endpoint_url=options["aws_endpoint_url"],
        aws_access_key_id=options["aws_access_key_id"],
        aws_secret_access_key=options["aws_secret_access_key"],
        region_name=options["aws_region"],
        verify=str(verify) if verify else None,
        config=Config(**({"signature_version": "s3v4", "retries": {"total_max_attempts": 1}} | config)),
    )


def new_bucket(s3: Any) -> str:
    name = f"test-{uuid.uuid4().hex[:12]}"
    s3.create_bucket(Bucket=name)
    return name


@contextmanager
def refused(status: int, *codes: str, saying: str = "") -> Iterator[None]:
    """Expects boto3 to fail with the status and, if any are given, one of the codes."""
    with pytest.raises(ClientError) as caught:
        yield
    reply = caught.value.response
    assert reply["ResponseMetadata"]["HTTPStatusCode"] == status, reply["Error"]
    assert not codes or reply["Error"]["Code"] in codes, reply["Error"]
    assert saying in reply["Error"]["Message"]


@contextmanager
def minio_running(folder: Path, user: str, password: str, certificates: Path | None = None) -> Iterator[str]:
    """Runs MinIO on loopback and gives its URL. With public.crt and private.key in `certificates` it speaks HTTPS."""
    port, log = free_port(), folder / "minio.log"
    url = f"https://localhost:{port}" if certificates else f"http://127.0.0.1:{port}"
    command = [str(TOOLS / "minio"), "server", "--quiet", "--address", f"127.0.0.1:{port}"]
    command += ["--certs-dir", str(certificates or folder / "certs"), str(folder / "data")]
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "MINIO_DOMAIN": "localhost"}
    environment |= {"MINIO_ROOT_USER": user, "MINIO_ROOT_PASSWORD": password}
    environment |= {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "MINIO_CALLHOME_ENABLE": "off"}
    with log.open("ab") as output:
        process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + START_SECONDS
        while not is_healthy(url, str(certificates / "public.crt") if certificates else True):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"MinIO did not start:\n{tail(log)}")
            time.sleep(0.05)
        yield url
    finally:
        process.kill()
        process.wait()


def is_healthy(url: str, verify: str | bool) -> bool:
    try:
        return requests.get(f"{url}/minio/health/cluster", verify=verify, timeout=10).ok
    except requests.RequestException:
        return False
