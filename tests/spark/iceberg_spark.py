"""A Spark with Iceberg's runtime, in a process and an environment of its own.

It reads its settings as a line of JSON, and then answers each line that holds a statement with a line of rows.
"""

import json
import sys

from pyspark.sql import SparkSession


def serve() -> None:
    with SparkSession.builder.config(map=json.loads(sys.stdin.readline())).getOrCreate() as spark:
        for line in sys.stdin:
            try:
                answer = {"rows": [list(row) for row in spark.sql(json.loads(line)).collect()]}
            except Exception as error:
                answer = {"error": str(error)[:3000]}
            print(json.dumps(answer, default=str), flush=True)


if __name__ == "__main__":
    serve()
