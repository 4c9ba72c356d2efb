"""Runs the user's code, once the process has its Spark session."""

import importlib.metadata
import os
import sys
import types
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any

from .api import Api
from .dbutils import DBUtils
from .display import display, display_html
from .jars import call_main
from .libraries import Libraries
from .messages import Task
from .notebook import Notebooks


def execute(task: Task, api: Api, libraries: Libraries, spark: Any, dbutils: DBUtils) -> None:
    namespace = new_main_module(spark, dbutils)
    sys.argv = [task.target, *task.arguments]
    if task.kind == "notebook":
        Notebooks(api, spark, dbutils, libraries, namespace).run_as_task(task.target)
    elif task.kind == "file":
        path = libraries.mounts.locate(task.target)
        if not os.path.isfile(path):
            raise FileNotFoundError(f"Cannot read the python file {task.target}.")
        exec(compile(Path(path).read_bytes(), path, "exec", dont_inherit=True), namespace)
    elif task.kind == "jar":
        call_main(spark, task.target, task.arguments)
    else:
        call_entry_point(task.target, task.entry_point)


def new_main_module(spark: Any, dbutils: DBUtils) -> dict[str, Any]:
    """Makes the user's code `__main__`, which is how PySpark knows to send its functions to executors whole."""
    module = types.ModuleType("__main__")
    # Without a spec or a file, importing pyspark.sql.connect takes the program for a doctest, and exits.
    module.__spec__ = ModuleSpec("__main__", None)
    vars(module).update(spark_names(spark), dbutils=dbutils, display=display, displayHTML=display_html)
    sys.modules["tarn_runtime.task"], sys.modules["__main__"] = sys.modules["__main__"], module
    offer_dbutils(dbutils)
    return vars(module)


def spark_names(spark: Any) -> dict[str, Any]:
    return {"spark": spark, "sc": spark.sparkContext, "sql": spark.sql, "table": spark.table}


def offer_dbutils(dbutils: DBUtils) -> None:
    """Makes `from pyspark.dbutils import DBUtils` work."""
    pyspark_dbutils = types.ModuleType("pyspark.dbutils")
    vars(pyspark_dbutils)["DBUtils"] = lambda spark=None: dbutils
    sys.modules["pyspark.dbutils"] = pyspark_dbutils


def call_entry_point(package: str, name: str) -> None:
    """Calls the wheel's entry point of that name, or else the package's function."""
    for entry_point in importlib.metadata.distribution(package).entry_points:
        if entry_point.name == name:
            entry_point.load()()
            return
    getattr(importlib.import_module(package), name)()
