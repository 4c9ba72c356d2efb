"""S3's keys, where the vault and the gateway are different containers."""

import shlex

from s3_admin import boto
from s3_tools import refused
from stack import URL, inside, up


def test_the_root_key_comes_from_the_vaults_container():
    printed = shlex.split(inside("vault", "tarn", "connect", "s3-root-key"))
    root = [word.partition("=")[2] for word in printed if word != "export"]
    try:
        up("--no-deps", "gateway", TARN_S3_AUTH="true")
        assert "Buckets" in boto(URL, root).list_buckets()
        with refused(403, "InvalidAccessKeyId"):
            boto(URL, ("any", "anysecret")).list_buckets()
    finally:
        up("--no-deps", "gateway")
