"""MinIO's client and boto3, pointed at one Tarn with one key."""

import json
import os
import shlex
import subprocess

from harness import settings
from s3_tools import TOOLS, s3_client

QUIET = {"MC_UPDATE": "off", "MINIO_UPDATE": "off"}


def printed_key(server, *flags):
    """The key in `tarn connect mc`, for someone who can read the data folder."""
    return tuple(shlex.split(settings(server.url, "mc", "--data-dir", str(server.data_dir), *flags))[-2:])


def boto(url, key, region="us-east-1", verify=None):
    options = {"aws_access_key_id": key[0], "aws_secret_access_key": key[1]}
    options |= {"aws_endpoint_url": url, "aws_region": region}
    return s3_client(options, verify, s3={"addressing_style": "path"})


def policy(*statements):
    return {"Version": "2012-10-17", "Statement": list(statements)}


def statement(effect, actions, *paths, **more):
    return {"Effect": effect, "Action": actions, "Resource": [f"arn:aws:s3:::{path}" for path in paths]} | more


class Mc:
    """`mc("ls", "tarn")` gives the records that mc prints. The alias tarn has the key."""

    def __init__(self, folder, url, key):
        self.folder, self.url = folder, url
        self.host = url.replace("://", f"://{key[0]}:{key[1]}@")

    def with_key(self, key):
        return Mc(self.folder, self.url, key)

    def run(self, *arguments):
        command = [TOOLS / "mc", "--config-dir", self.folder / "mc", "--json", *arguments]
        env = os.environ | QUIET | {"MC_HOST_tarn": self.host}
        return subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)

    def __call__(self, *arguments):
        done = self.run(*arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    def admin(self, command, *arguments):
        return self("admin", *command.split(), "tarn", *arguments)

    def refused(self, command, *arguments):
        """What an admin command that must fail prints."""
        done = self.run("admin", *command.split(), "tarn", *arguments)
        assert done.returncode != 0, done.stdout
        return done.stdout + done.stderr

    def file(self, document):
        path = self.folder / "policy.json"
        path.write_text(json.dumps(document))
        return path

    def user(self, name, *policies):
        """Adds a user with policies, each a name or a document, and gives its key."""
        key, names = (name, f"secret-of-{name}"), []
        self.admin("user add", *key)
        for each in policies:
            names.append(each if isinstance(each, str) else f"{name}-{len(names)}")
            if not isinstance(each, str):
                self.admin("policy create", names[-1], self.file(each))
        if names:
            self.admin("policy attach", *names, "--user", name)
        return key
