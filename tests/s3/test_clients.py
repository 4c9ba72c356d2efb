"""mc, rclone, pyarrow and minio-go, each with the settings of `tarn connect`."""

import json
import os
import shlex
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pyarrow as pa
import pyarrow.dataset as ds
import pytest
import requests
from pyarrow.fs import FileSelector, FileType
from s3_tools import TOOLS
from samples import BODIES, KEYS, MIB, noise

FILES = {key: key.encode() for key in KEYS} | BODIES


@pytest.fixture
def folder(tmp_path):
    for name, body in FILES.items():
        path = tmp_path / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(body)
    return tmp_path / "files"


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def runner(program, home, **variables):
    def run(*arguments, stdin=b""):
        environment = {"PATH": os.environ["PATH"], "HOME": str(home), "AWS_EC2_METADATA_DISABLED": "true"} | variables
        command = [TOOLS / program, *arguments]
        done = subprocess.run(command, env=environment, input=stdin, capture_output=True, timeout=300)
        assert done.returncode == 0, (done.stdout, done.stderr)
        return done.stdout

    return run


def test_mc(peer, s3, folder, tmp_path):
    mc = runner("mc", tmp_path, MC_UPDATE="off")

    def records(*arguments):
        return [json.loads(line) for line in mc("--json", *arguments).splitlines()]

    mc(*shlex.split(peer.settings("mc"))[1:])
    mc("mb", "tarn/by-mc")
    mc("mirror", folder, "tarn/by-mc/in")
    assert {entry["key"]: entry["size"] for entry in records("ls", "-r", "tarn/by-mc/in/")} == {
        name: len(body) for name, body in FILES.items()
    }
    assert mc("diff", folder, "tarn/by-mc/in") == b""
    mc("cp", "-r", "tarn/by-mc/in/", "tarn/by-mc/copy/")
    mc("mirror", "tarn/by-mc/copy", tmp_path / "back")
    assert files_in(tmp_path / "back") == FILES

    mc("pipe", "--part-size", "5MiB", "--attr", "source=pipe", "tarn/by-mc/piped", stdin=noise(6 * MIB))
    mc("mv", "tarn/by-mc/piped", "tarn/by-mc/moved")
    assert mc("cat", "tarn/by-mc/moved") == noise(6 * MIB)
    assert records("stat", "tarn/by-mc/moved")[0]["metadata"]["X-Amz-Meta-Source"] == "pipe"
    mc("tag", "set", "tarn/by-mc/moved", "layer=raw")
    assert records("tag", "list", "tarn/by-mc/moved")[0]["tagset"] == {"layer": "raw"}
    [shared] = records("share", "download", "tarn/by-mc/in/utf-16")
    assert requests.get(shared["share"], timeout=60).content == BODIES["utf-16"]
    assert records("stat", "tarn/by-mc")[0]["status"] == "success"

    mc("rm", "-r", "--force", "tarn/by-mc/in")
    assert [entry["key"] for entry in records("ls", "tarn/by-mc") if entry["type"] == "folder"] == ["copy/"]
    mc("rb", "--force", "tarn/by-mc")
    assert "by-mc" not in [bucket["Name"] for bucket in s3.list_buckets()["Buckets"]]


def test_rclone(peer, s3, folder, tmp_path):
    (tmp_path / "rclone.conf").write_text(peer.settings("rclone"))
    once = {"RCLONE_RETRIES": "1", "RCLONE_LOW_LEVEL_RETRIES": "1"}
    rclone = runner(
        "rclone", tmp_path, RCLONE_CONFIG=str(tmp_path / "rclone.conf"), RCLONE_S3_UPLOAD_CUTOFF="5M", **once
    )
    (folder / "big").write_bytes(noise(11 * MIB))
    rclone("sync", folder, "tarn:by-rclone/in")
    rclone("check", folder, "tarn:by-rclone/in")

    (folder / "empty").unlink()
    (folder / "gzip").write_bytes(b"changed")
    # For a new time alone, rclone copies the object onto itself.
    os.utime(folder / "utf-16", (1e9, 1e9))
    rclone("sync", folder, "tarn:by-rclone/in")
    rclone("move", "tarn:by-rclone/in", "tarn:by-rclone/moved")
    rclone("copy", "tarn:by-rclone/moved", tmp_path / "back")
    assert files_in(tmp_path / "back") == files_in(folder)
    assert (tmp_path / "back" / "utf-16").stat().st_mtime == 1e9
    assert rclone("lsf", "tarn:by-rclone") == b"moved/\n"
    rclone("purge", "tarn:by-rclone")
    assert "by-rclone" not in [bucket["Name"] for bucket in s3.list_buckets()["Buckets"]]


def test_pyarrow(peer):
    exec(peer.settings("pyarrow"), made := {})
    fs = made["s3"]
    table = pa.table({"id": range(3000), "city": ["São Paulo", "a b", "x=y/z"] * 1000})
    fs.create_dir("by-pyarrow/empty/folder")
    layout = {"filesystem": fs, "format": "parquet"}
    ds.write_dataset(table, "by-pyarrow/sales", partitioning=["city"], partitioning_flavor="hive", **layout)
    assert ds.dataset("by-pyarrow/sales", partitioning="hive", **layout).to_table().sort_by("id") == table

    body = noise(11 * MIB)
    with fs.open_output_stream("by-pyarrow/big", metadata={"Content-Type": "a/b"}) as stream:
        stream.write(body)
    fs.move("by-pyarrow/big", "by-pyarrow/moved")
    with fs.open_input_file("by-pyarrow/moved") as file:
        assert (file.read_at(100, 10 * MIB - 50), file.metadata()["Content-Type"]) == (
            body[10 * MIB - 50 :][:100],
            b"a/b",
        )

    fs.delete_dir("by-pyarrow/sales")
    assert {info.path: info.type for info in fs.get_file_info(FileSelector("by-pyarrow", recursive=True))} == {
        "by-pyarrow/empty": FileType.Directory,
        "by-pyarrow/empty/folder": FileType.Directory,
        "by-pyarrow/moved": FileType.File,
    }
    fs.delete_dir("by-pyarrow")
    assert fs.get_file_info("by-pyarrow").type == FileType.NotFound


@pytest.fixture(scope="session")
def go_tests(tmp_path_factory):
    binary, source = tmp_path_factory.mktemp("go") / "s3.test", Path(__file__).parent / "go"
    subprocess.run(
        ["go", "test", "-vet=off", "-c", "-o", binary], cwd=source, env=os.environ | {"GOWORK": "off"}, check=True
    )
    return binary


@pytest.mark.parametrize("secure", [False, True])
def test_minio_go(peer, go_tests, secure):
    environment = {
        "S3_HOST": urlsplit(peer.secure_url if secure else peer.url).netloc,
        "S3_AUTHORITY": str(peer.authority) if secure else "",
        "S3_ACCESS_KEY": peer.options["aws_access_key_id"],
        "S3_SECRET_KEY": peer.options["aws_secret_access_key"],
    }
    done = subprocess.run([go_tests], env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
