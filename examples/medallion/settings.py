"""Points the tools at Tarn, with what `tarn connect` prints. Nothing in dags/, steps/ or dbt/ holds an address."""

import json
import shlex
import ssl
from pathlib import Path
from urllib.request import HTTPSHandler, ProxyHandler, build_opener


def tools(state: Path) -> dict[str, str]:
    """Gives the variables that keep the tools' files in one folder, and the tools quiet."""
    return {
        "AIRFLOW_HOME": str(state / "airflow"),
        "AIRFLOW__CORE__DAGS_FOLDER": str(Path(__file__).resolve().with_name("dags")),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
        "DBT_LOG_PATH": str(state / "dbt"),
        "DBT_TARGET_PATH": str(state / "dbt"),
        # Of Airflow's log, only errors and what the tasks print.
        "AIRFLOW__LOGGING__LOGGING_LEVEL": "ERROR",
        "AIRFLOW__LOGGING__NAMESPACE_LEVELS": "airflow.task.hooks=INFO",
        "AIRFLOW__LOGGING__LOG_FORMAT": "%(message)s",
        # No telemetry and no version checks.
        "DO_NOT_TRACK": "1",
        "DBT_VERSION_CHECK": "false",
        "OTEL_SDK_DISABLED": "true",
        "SCARF_ANALYTICS": "false",
    }


def fetch(url: str, authority: Path | None = None) -> bytes:
    opener = build_opener(ProxyHandler({}), HTTPSHandler(context=ssl.create_default_context(cafile=authority)))
    with opener.open(url, timeout=30) as reply:
        return bytes(reply.read())


def connect(url: str, authority: Path | None = None) -> dict[str, str]:
    """Gives what `tarn connect CLIENT --catalog coldstore` prints, for every client."""
    reply = json.loads(fetch(f"{url}/_tarn/connect?catalog=coldstore", authority))
    return {snippet["id"]: snippet["code"] for snippet in reply["snippets"]}


def exported(script: str) -> dict[str, str]:
    return dict(word.split("=", 1) for word in shlex.split(script, comments=True) if word != "export")


def addresses(url: str, state: Path) -> dict[str, str]:
    """Gives the variables for the Tarn at an http address, and writes the files that they name."""
    authority = state / "tarn-ca.pem"
    authority.write_bytes(fetch(f"{url}/_tarn/ca.pem"))
    # dbt-databricks misreads an http address, so it gets the same port with TLS.
    (state / "profiles.yml").write_text(connect(url.replace("http:", "https:"), authority)["dbt"])
    printed = connect(url)
    return {
        **exported(printed["airflow"]),
        **exported(printed["aws"]),
        "ICEBERG_CATALOG": printed["pyiceberg"],
        "DBT_PROFILES_DIR": str(state),
        "REQUESTS_CA_BUNDLE": str(authority),
        "SSL_CERT_FILE": str(authority),
        "NO_PROXY": "*",
        "no_proxy": "*",
    }
