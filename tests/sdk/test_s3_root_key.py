"""Where S3's root key comes from, who is shown it, and what outlasts a restart."""

import subprocess

import pytest
import requests
from harness import BINARY, running, settings
from s3_admin import Mc, boto, printed_key
from s3_tools import refused

# They read the data folder of a server of their own, so the run against Compose leaves them out.
pytestmark = pytest.mark.lake

GIVEN = ("operator", "p4ss&word")
GIVEN_FLAGS = ("--s3-root-access-key", GIVEN[0], "--s3-root-secret-key", GIVEN[1])


def tarn(*arguments):
    return subprocess.run([BINARY, *arguments], capture_output=True, text=True, timeout=90)


def test_users_are_set_up_before_keys_are_checked(tmp_path):
    with running(tmp_path) as server:
        mc = Mc(tmp_path, server.url, printed_key(server))
        reader = mc.user("reader", "readonly")
        assert mc.with_key(("minioadmin", "minioadmin")).admin("user info", "reader")
        assert "tarn connect mc" in mc.with_key(("other", "unknown-secret")).refused("user ls")
        boto(server.url, (reader[0], "wrong")).create_bucket(Bucket="raw")
        generated = settings(server.url, "s3-root-key", "--data-dir", str(server.data_dir))

    with running(tmp_path, "--s3-auth", "--read-only") as server:
        root = printed_key(server)
        assert generated == "export TARN_S3_ROOT_ACCESS_KEY='{}'\nexport TARN_S3_ROOT_SECRET_KEY='{}'\n".format(*root)
        assert boto(server.url, reader).list_buckets()["Buckets"][0]["Name"] == "raw"
        assert "--read-only" in Mc(tmp_path, server.url, root).refused("user rm", "reader")
        assert "does not exist" in Mc(tmp_path, server.url, ("minioadmin", "minioadmin")).refused("user ls")
        stranger = tarn("connect", "aws", "--url", server.url, "--data-dir", tmp_path / "elsewhere")
        assert (stranger.returncode, stranger.stdout) == (1, "") and "--data-dir" in stranger.stderr

    with running(tmp_path, "--s3-auth", *GIVEN_FLAGS) as server:
        with refused(403, "InvalidAccessKeyId"):
            boto(server.url, root).list_buckets()
        assert "another root key" in tarn("connect", "aws", "--url", server.url, "--data-dir", server.data_dir).stderr
        assert printed_key(server, *GIVEN_FLAGS) == GIVEN
        assert requests.post(f"{server.url}/_tarn/reset", timeout=90).ok
        assert boto(server.url, GIVEN).list_buckets()["Buckets"] == []
        with refused(403, "InvalidAccessKeyId"):
            boto(server.url, reader).list_buckets()


def test_a_bad_root_key_stops_the_start_and_is_not_repeated(tmp_path):
    for flags, cause in ((GIVEN_FLAGS[2:], "needs both"), ((*GIVEN_FLAGS[:3], "p4ss'word"), "no space, quote")):
        done = tarn("up", "--port", "0", "--data-dir", tmp_path, *flags)
        assert done.returncode == 1 and cause in done.stderr and "p4ss" not in done.stderr
