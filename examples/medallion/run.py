"""Runs the medallion pipeline once. If no Tarn is running, it starts one, which serves until Ctrl-C."""

import argparse
import json
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import environments
import settings

HERE = Path(__file__).resolve().parent
# Your own settings for these tools could lead to a real account, so the pipeline does not inherit them.
FOREIGN = ("AIRFLOW", "AWS_", "DATABRICKS_", "DBT_", "PYICEBERG_")


def answers(url: str) -> bool:
    with suppress(OSError):
        return bool(settings.fetch(f"{url}/_tarn/health"))
    return False


@contextmanager
def own_tarn(url: str, state: Path) -> Iterator[subprocess.Popen[bytes]]:
    address, log = urlsplit(url), state / "tarn.log"
    tarn = shutil.which(HERE.parents[1] / "bin" / "tarn") or shutil.which("tarn")
    if not tarn or address.hostname not in ("localhost", "127.0.0.1"):
        raise SystemExit(f"No Tarn answers at {url}. Start one, or run `make medallion` in Tarn's repository.")
    command = [tarn, "up", "--port", str(address.port), "--data-dir", str(state / "tarn")]
    with log.open("wb") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            while not answers(url):
                if server.poll() is not None:
                    raise SystemExit(f"Tarn did not start:\n{log.read_text()}")
                time.sleep(0.1)
            yield server
        finally:
            server.terminate()


def airflow(env: dict[str, str], *command: str) -> None:
    if subprocess.call([env["AIRFLOW_PYTHON"], "-m", "airflow", *command], env=env):
        raise SystemExit(f"`airflow {' '.join(command[:2])}` failed. The cause is above.")


def run_pipeline(url: str, state: Path, days: int) -> None:
    env = {name: value for name, value in os.environ.items() if not name.startswith(FOREIGN)}
    env |= environments.pythons() | settings.tools(state) | settings.addresses(url, state)
    print("Starting Airflow", flush=True)
    if not (migrated := state / "airflow" / "migrated").exists():
        airflow(env, "db", "migrate")
        migrated.touch()
    # `dags test` runs the tasks in one process, so there is no scheduler to start.
    airflow(env, "dags", "test", "medallion", "--conf", json.dumps({"days": days}))
    workspace = os.environ.get("WORKSPACE_URL", url)
    print(f"\nThe lineage is at {workspace}/lineage/coldstore.gold.daily_temperatures", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--days", type=int, default=5, help="how many days' files have arrived")
    parser.add_argument("--url", default=os.environ.get("TARN_URL", "http://localhost:8000"), help="Tarn's address")
    parser.add_argument("--state", type=Path, default=HERE / ".state", help="the folder for the tools' own files")
    options = parser.parse_args()
    url, state = options.url.rstrip("/"), options.state.resolve()
    if options.days < 1:
        parser.error("--days must be at least 1")
    if not url.startswith("http://") or not urlsplit(url).port:
        parser.error("--url must be like http://localhost:8000")
    state.mkdir(parents=True, exist_ok=True)

    if answers(url):
        run_pipeline(url, state, options.days)
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that `kill` stops Tarn too
    with own_tarn(url, state) as server:
        run_pipeline(url, state, options.days)
        with suppress(KeyboardInterrupt):
            print("Tarn goes on serving. Press Ctrl-C to stop it.", flush=True)
            server.wait()


if __name__ == "__main__":
    main()
