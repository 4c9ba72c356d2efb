"""What `tarn connect dbt` prints, used as it is."""

import socket
import subprocess

import yaml
from dbt_harness import enter_project, succeed
from harness import BINARY

VARIABLES = ("DO_NOT_TRACK", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE")


def test_dbt_looks_up_nothing_but_tarn(server, tmp_path, monkeypatch):
    project = enter_project("databricks", tmp_path, monkeypatch)
    printed = subprocess.run(
        [BINARY, "connect", "dbt", "--url", server.url], capture_output=True, text=True, check=True
    )
    address = server.url.removeprefix("http://")
    assert yaml.safe_load(printed.stdout)["tarn"]["outputs"]["local"]["host"] == address
    (project / "profiles.yml").write_text(printed.stdout)

    script = printed.stderr.partition("first run: ")[2] + f"printenv {' '.join(VARIABLES)}"
    exported = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, check=True).stdout
    for name, value in zip(VARIABLES, exported.splitlines(), strict=True):
        monkeypatch.setenv(name, value)

    asked, resolve = set(), socket.getaddrinfo

    def resolve_only_tarn(host, port, *rest, **options):
        asked.add(f"{host}:{port}")
        assert f"{host}:{port}" == address
        return resolve(host, port, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_only_tarn)
    assert succeed("seed") == {"orders"}
    assert asked == {address}
