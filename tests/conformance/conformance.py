"""Check a Databricks SQL endpoint against answers recorded from Apache Spark.

    conformance.py --url http://127.0.0.1:8000 --floor 0.95 cases/*.jsonl

Exits with 0 when the share of passing cases reaches the floor, 1 when it does not, and 2
when the cases could not be run at all. Needs only the standard library of Python 3.11, and with
--connector, databricks-sql-connector and pyarrow.
"""

from __future__ import annotations

import argparse
import ast
import http.client
import json
import math
import re
import sys
import time
import uuid
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

Json = dict[str, Any]

STATEMENTS = "/api/2.0/sql/statements"
WAREHOUSES = "/api/2.0/sql/warehouses"
UNITY_CATALOG = "/api/2.1/unity-catalog"
TIMEOUT_SECONDS = 120
INTEGERS = ("TINYINT", "SMALLINT", "INT", "BIGINT")


# Comparing answers


@dataclass(frozen=True)
class Type:
    """A SQL type without its precision: as much as comparing values needs."""

    name: str
    children: tuple[Type, ...] = ()


@dataclass(frozen=True)
class Result:
    """What a statement gave: columns as (name, type) and rows, or an error message."""

    columns: Sequence[tuple[str, str]] = ()
    rows: Sequence[Sequence[Any]] = ()
    error: str | None = None


@dataclass(frozen=True)
class Failure:
    kind: str
    detail: str


def parse_type(text: str) -> Type:
    name, _, inner = text.strip().upper().partition("<")
    if not inner:
        return Type(name.partition("(")[0])
    parts, depth = [""], 0
    for char in re.sub(r"`[^`]*`", "_", inner[:-1]):
        depth += (char in "<(") - (char in ">)")
        if char == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += char
    if name == "STRUCT":
        parts = [part.partition(":")[2] for part in parts if part]
    return Type(name, tuple(parse_type(part) for part in parts))


def canonical_type(text: str) -> str:
    """Drop case, spaces, quoting, nullability and collation, none of which is recorded."""
    return re.sub(r" NOT NULL| COLLATE \w+|[\s`]", "", text.upper())


def parse_variant(text: str) -> Any:
    """Parse JSON so that 1.0 equals 1, but true does not."""

    def number(digits: str) -> tuple[Decimal]:
        return (Decimal(digits),)

    return json.loads(text, parse_int=number, parse_float=number)


def same_double(want: str, got: Any, tolerance: float = 1e-9) -> bool:
    a, b = float(want), float(got)
    return math.isclose(a, b, rel_tol=tolerance) or (math.isnan(a) and math.isnan(b))


def instant(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


class Strict:
    """Compares a value with the recorded one in the form the Databricks API gives it."""

    def same(self, want: Any, got: Any, kind: Type) -> bool:
        if want is None or got is None:
            return want is None and got is None
        try:
            if kind.name in ("ARRAY", "MAP", "STRUCT"):
                return self.same_nested(self.parse(want), self.parse(got), kind)
            return self.same_leaf(want, got, kind.name)
        except (ValueError, TypeError, ArithmeticError, SyntaxError):
            return False

    def parse(self, value: Any) -> Any:
        return json.loads(value) if isinstance(value, str) else value

    def same_nested(self, want: Any, got: Any, kind: Type) -> bool:
        if type(want) is not type(got) or len(want) != len(got):
            return False
        if kind.name == "ARRAY":
            return all(self.same(w, g, kind.children[0]) for w, g in zip(want, got, strict=True))
        if kind.name == "MAP":
            return self.same_multiset(list(want.items()), list(got.items()), kind.children)
        return self.same_struct(want, got, kind.children)

    def same_struct(self, want: Json, got: Json, kinds: Sequence[Type]) -> bool:
        return want.keys() == got.keys() and self.same_row(list(want.values()), [got[name] for name in want], kinds)

    def same_leaf(self, want: str, got: Any, name: str) -> bool:
        if not isinstance(got, str):
            return False
        if name in ("FLOAT", "DOUBLE") and math.isfinite(float(want)):
            return same_double(want, got)
        if name == "VARIANT":
            return bool(parse_variant(want) == parse_variant(got))
        return want == got

    def same_row(self, want: Sequence[Any], got: Sequence[Any], kinds: Sequence[Type]) -> bool:
        return len(want) == len(got) and all(map(self.same, want, got, kinds))

    def same_multiset(self, want: Sequence[Any], got: Sequence[Any], kinds: Sequence[Type]) -> bool:
        unmatched = list(got)
        for row in want:
            matches = (i for i, other in enumerate(unmatched) if self.same_row(row, other, kinds))
            if (index := next(matches, None)) is None:
                return False
            del unmatched[index]
        return not unmatched


class Lenient(Strict):
    """Accepts the right value however it is spelled."""

    def parse(self, value: Any) -> Any:
        try:
            return super().parse(value)
        except ValueError:
            return ast.literal_eval(value)

    def same_struct(self, want: Json, got: Json, kinds: Sequence[Type]) -> bool:
        return self.same_row(list(want.values()), list(got.values()), kinds)

    def same_leaf(self, want: str, got: Any, name: str) -> bool:
        text = got if isinstance(got, str) else json.dumps(got)
        if text == want:
            return True
        if name in ("FLOAT", "DOUBLE"):
            return same_double(want, text, 1e-6 if name == "FLOAT" else 1e-9)
        if name == "DECIMAL" and "." in want:  # More digits are fine if they round to Spark's.
            half_unit = Decimal("0.5").scaleb(-len(want.partition(".")[2]))
            return abs(Decimal(want) - Decimal(text)) <= half_unit or same_double(want, text)
        if name == "DECIMAL" or name in INTEGERS:
            return Decimal(want) == Decimal(text)
        if name == "BOOLEAN":
            return text.lower() in (("true", "t", "1") if want == "true" else ("false", "f", "0"))
        if name in ("DATE", "TIMESTAMP", "TIMESTAMP_NTZ"):
            return instant(want) == instant(text)
        return super().same_leaf(want, text, name)


def judge(case: Json, result: Result, values_only: bool) -> Failure | None:
    """Say how the result differs from the recorded answer, if it does."""
    if "error" in case:
        if result.error is None:
            return Failure("no error", f"want {case['error']}, got {list(result.rows)}")
        if values_only or case["error"] in re.findall(r"\w+", result.error):
            return None
        return Failure("wrong error", f"want {case['error']}, got {result.error}")
    if result.error is not None:
        return Failure("error", result.error)

    compare = Lenient() if values_only else Strict()
    kinds = [parse_type(text or "STRING") for _, text in case["columns"]]
    want, got = case["rows"], result.rows
    if case.get("ordered"):
        same = len(want) == len(got) and all(compare.same_row(w, g, kinds) for w, g in zip(want, got, strict=True))
    else:
        same = compare.same_multiset(want, got, kinds)
    if not same:
        return Failure("wrong values", f"want {want}, got {list(got)}")
    return None if values_only else judge_columns(case["columns"], result.columns)


def judge_columns(want: Sequence[Sequence[str | None]], got: Sequence[tuple[str, str]]) -> Failure | None:
    if len(want) != len(got):
        return Failure("wrong columns", f"want {want}, got {got}")
    for (want_name, want_type), (name, kind) in zip(want, got, strict=True):
        if want_type is not None and canonical_type(want_type) != canonical_type(kind):
            return Failure("wrong type", f"{name}: want {want_type}, got {kind}")
        if want_name is not None and want_name != name:
            return Failure("wrong name", f"want {want_name}, got {name}")
    return None


# Talking to the workspace


class ApiError(Exception):
    """A request got no proper answer."""


class Refused(ApiError):
    """A request was answered with an HTTP error."""


class Workspace:
    """The Databricks REST API over one keep-alive connection."""

    def __init__(self, url: str, token: str) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.netloc:
            raise ApiError(f"not an http or https URL: {url}")
        secure = parts.scheme == "https"
        connect = http.client.HTTPSConnection if secure else http.client.HTTPConnection
        self.connection = connect(parts.netloc, timeout=TIMEOUT_SECONDS)
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def close(self) -> None:
        self.connection.close()

    def call(self, method: str, path: str, body: Json | None = None) -> Json:
        payload = None if body is None else json.dumps(body).encode()
        try:
            self.connection.request(method, path, payload, self.headers)
            response = self.connection.getresponse()
            text = response.read().decode()
            if response.status >= 400:
                self.connection.close()  # Servers often hang up after an error.
                raise Refused(f"{method} {path}: HTTP {response.status}: {text}")
            return dict(json.loads(text or "{}") or {})
        except (OSError, ValueError, http.client.HTTPException) as error:
            self.connection.close()
            raise ApiError(f"{method} {path}: {error!r}") from error

    def first_warehouse(self) -> str:
        if warehouses := self.call("GET", WAREHOUSES).get("warehouses"):
            return str(warehouses[0]["id"])
        settings = {"name": "conformance", "cluster_size": "2X-Small", "max_num_clusters": 1}
        return str(self.call("POST", WAREHOUSES, settings)["id"])

    @contextmanager
    def scratch_catalog(self) -> Iterator[str]:
        name = f"conformance_{uuid.uuid4().hex[:12]}"
        self.call("POST", f"{UNITY_CATALOG}/catalogs", {"name": name})
        try:
            yield name
        finally:
            with suppress(ApiError):
                self.call("DELETE", f"{UNITY_CATALOG}/catalogs/{name}?force=true")

    def create_schema(self, catalog: str) -> str:
        name = f"case_{uuid.uuid4().hex[:12]}"
        self.call("POST", f"{UNITY_CATALOG}/schemas", {"name": name, "catalog_name": catalog})
        return name

    def execute(self, warehouse: str, catalog: str, schema: str, sql: str) -> Result:
        request = {
            "warehouse_id": warehouse,
            "catalog": catalog,
            "schema": schema,
            "statement": sql,
            "wait_timeout": "30s",
            "disposition": "INLINE",
            "format": "JSON_ARRAY",
        }
        deadline = time.monotonic() + TIMEOUT_SECONDS
        reply = self.call("POST", STATEMENTS, request)
        while (state := reply["status"]["state"]) in ("PENDING", "RUNNING"):
            path = f"{STATEMENTS}/{reply['statement_id']}"
            if time.monotonic() > deadline:
                self.call("POST", f"{path}/cancel")
                raise ApiError(f"still {state} after {TIMEOUT_SECONDS} seconds")
            time.sleep(0.02)
            reply = self.call("GET", path)
        if state == "FAILED":
            return Result(error=(reply["status"].get("error") or {}).get("message") or "")
        if state != "SUCCEEDED":
            raise ApiError(f"the statement ended as {state}")

        chunk = reply.get("result") or {}
        rows = list(chunk.get("data_array") or [])
        while link := chunk.get("next_chunk_internal_link"):
            chunk = self.call("GET", link)
            rows += chunk.get("data_array") or []
        columns = ((reply.get("manifest") or {}).get("schema") or {}).get("columns") or []
        return Result([(c.get("name") or "", c.get("type_text") or "") for c in columns], rows)


# Running cases


@dataclass
class Runner:
    workspace: Workspace
    warehouse: str
    catalog: str
    values_only: bool
    shared_schema: str = field(init=False)

    def __post_init__(self) -> None:
        self.shared_schema = self.workspace.create_schema(self.catalog)

    def run(self, case: Json) -> Failure | None:
        setup = case.get("setup", [])
        try:
            schema = self.workspace.create_schema(self.catalog) if setup else self.shared_schema
            for statement in setup:
                if (error := self.execute(schema, statement).error) is not None:
                    return Failure("setup error", f"{statement}: {error}")
            return judge(case, self.execute(schema, case["sql"]), self.values_only)
        except (ApiError, KeyError) as error:
            return Failure("protocol error", repr(error))

    def execute(self, schema: str, sql: str) -> Result:
        try:
            return self.workspace.execute(self.warehouse, self.catalog, schema, sql)
        except Refused as error:
            if self.values_only:  # Some servers report a failed statement as an HTTP error.
                return Result(error=str(error))
            raise


def load_cases(paths: Sequence[Path], prefix: str) -> list[Json]:
    cases: list[Json] = []
    for path in paths:
        with path.open(encoding="utf-8") as lines:
            cases += [json.loads(line) for line in lines if line.strip()]
    cases = [case for case in cases if case["id"].startswith(prefix)]
    if not cases:
        raise ValueError("no cases to run")
    for case in cases:
        if "rows" not in case and "error" not in case:
            raise ValueError(f"{case['id']} has no recorded answer")
    return cases


def open_workspace(url: str, token: str, through_connector: bool) -> Workspace:
    if not through_connector:
        return Workspace(url, token)
    from through_connector import ConnectorWorkspace

    return ConnectorWorkspace(url, token)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="case files (JSON Lines)")
    parser.add_argument("--url", required=True, help="the workspace to check")
    parser.add_argument("--token", default="conformance", help="bearer token")
    parser.add_argument("--connector", action="store_true", help="send statements through the Python SQL connector")
    parser.add_argument("--only", default="", metavar="PREFIX", help="run ids with this prefix")
    parser.add_argument("--failures", action="store_true", help="explain each failure")
    parser.add_argument("--floor", type=float, default=1.0, help="share of cases that must pass (default: 1)")
    parser.add_argument(
        "--values-only",
        action="store_true",
        help="ignore names, types, error conditions and the spelling of values",
    )
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    total: Counter[str] = Counter()
    passed: Counter[str] = Counter()
    try:
        cases = load_cases(args.files, args.only)
        workspace = open_workspace(args.url, args.token, args.connector)
        warehouse = workspace.first_warehouse()
        with closing(workspace), workspace.scratch_catalog() as catalog:
            runner = Runner(workspace, warehouse, catalog, args.values_only)
            for case in cases:
                group = case["id"].partition("/")[0]
                total[group] += 1
                if (failure := runner.run(case)) is None:
                    passed[group] += 1
                elif args.failures:
                    print(f"FAIL {case['id']}: {failure.kind}")
                    for text in (case["sql"], failure.detail[:1000]):
                        print("    " + " ".join(text.splitlines()))
    except (ApiError, OSError, ValueError) as error:
        print(f"conformance: {error}", file=sys.stderr)
        return 2

    for group in sorted(total):
        print(f"{group}: {passed[group]}/{total[group]}")
    print(f"{passed.total()} passed, {total.total() - passed.total()} failed")
    return 0 if passed.total() / total.total() >= args.floor else 1


if __name__ == "__main__":
    sys.modules["conformance"] = sys.modules[__name__]  # So that through_connector raises this module's errors.
    sys.exit(main())
