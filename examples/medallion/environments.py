"""Installs a Python environment for each file in requirements/. Run by itself, it installs them all."""

import os
import subprocess
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent


def python_of(name: str) -> str:
    """Gives the environment's Python, or the one that NAME_PYTHON names."""
    if given := os.environ.get(f"{name.upper()}_PYTHON"):
        return os.path.abspath(given)
    folder, requirements = HERE / ".venvs" / name, HERE / "requirements" / f"{name}.txt"
    python, installed = folder / "bin" / "python", folder / "installed.txt"
    if not installed.exists() or installed.read_text() != requirements.read_text():
        print(f"Installing requirements/{name}.txt", flush=True)
        venv.create(folder, clear=True, symlinks=True, with_pip=True)
        quietly = ["--quiet", "--disable-pip-version-check"]
        subprocess.run([python, "-m", "pip", "install", *quietly, "--requirement", requirements], check=True)
        installed.write_text(requirements.read_text())
    return str(python)


def pythons() -> dict[str, str]:
    """Gives the variables by which the DAG finds each Python."""
    return {f"{name.upper()}_PYTHON": python_of(name) for name in ("airflow", "dbt", "steps")}


if __name__ == "__main__":
    pythons()
