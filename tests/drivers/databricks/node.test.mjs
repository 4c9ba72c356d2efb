// Runs suite.json through Databricks' driver for Node.js. README.md describes the steps, and run.sh sets the variables.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import process from "node:process";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";

import databricks from "@databricks/sql";

const { DBSQLClient, DBSQLLogger, DBSQLParameter, LogLevel, thrift } = databricks;
const { SUITE_DRIVER: driver, SUITE_SCHEMA: schema, SUITE_SETTINGS: settings, TARN_URL: server } = process.env;
const PATIENCE = { timeout: 180_000 };

const client = new DBSQLClient({ logger: new DBSQLLogger({ level: LogLevel.warn }) });
await client.connect({ ...JSON.parse(settings), preserveBigNumericPrecision: true });
after(() => client.close());

function typeOf(column) {
  return thrift.TCLIService_types.TTypeId[column.typeDesc.types[0].primitiveEntry.type].replace("_TYPE", "");
}

function parameter({ type, value }) {
  switch (type) {
    case "VOID":
      return null;
    case "STRING":
      return value;
    case "BOOLEAN":
      return value === "true";
    case "INT":
    case "DOUBLE":
      return Number(value);
    case "BIGINT":
      return BigInt(value);
    case "TIMESTAMP":
      return new Date(`${value}Z`);
    case "DECIMAL": {
      // The driver would send a bare DECIMAL, which has no fraction.
      const scale = value.split(".")[1]?.length ?? 0;
      return new DBSQLParameter({ type: `DECIMAL(38,${scale})`, value });
    }
    default:
      return new DBSQLParameter({ type, value });
  }
}

function text(value, type) {
  if (value === null) return null;
  if (value instanceof Uint8Array) return Buffer.from(value).toString("hex");
  if (value instanceof Date) {
    const [day, time] = value.toISOString().slice(0, -1).split("T");
    return type === "DATE" ? day : `${day} ${time}000`;
  }
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

async function read(started) {
  const operation = await started;
  const found = await operation.fetchAll();
  const { columns } = await operation.getSchema();
  await operation.close();
  return {
    columns: columns.map((column) => column.columnName),
    types: columns.map(typeOf),
    rows: found.map((row) => columns.map((column) => text(row[column.columnName], typeOf(column)))),
    changed: Number(found[0]?.num_affected_rows),
  };
}

async function runSql(session, step) {
  const named = Object.entries(step.named ?? {}).map(([name, given]) => [name, parameter(given)]);
  const parameters = { ordinalParameters: step.positional?.map(parameter), namedParameters: Object.fromEntries(named) };
  const answer = read(session.executeStatement(step.sql, parameters));
  if (step.error) return assert.rejects(answer, new RegExp(step.error));
  const got = await answer;
  for (const field of ["columns", "types", "rows", "changed"].filter((field) => field in step)) {
    assert.deepEqual(got[field], step[field]);
  }
}

async function awaitStatus(sql, status) {
  for (;;) {
    const reply = await globalThis.fetch(`${server}/api/2.0/sql/history/queries?filter_by.statuses=${status}`);
    const { res = [] } = await reply.json();
    if (res.some((query) => query.query_text === sql)) return;
    await setTimeout(50);
  }
}

async function runCancel(session, step) {
  const operation = await session.executeStatement(step.cancel, { maxRows: null });
  await awaitStatus(step.cancel, "RUNNING");
  await operation.cancel();
  await awaitStatus(step.cancel, "CANCELED");
}

async function runLarge(session, step) {
  let count = 0;
  for await (const rows of (await session.executeStatement(step.large)).iterateChunks()) {
    for (const { id, label } of rows) {
      if (Number(id) !== count || label !== `row ${count}`) assert.fail(`row ${count} is ${id}, ${label}`);
      count++;
    }
  }
  assert.equal(count, step.count);
}

async function runMetadata(session, step) {
  const call = { catalogs: "getCatalogs", schemas: "getSchemas", tables: "getTables", columns: "getColumns" };
  const wanted = { catalogName: "main", schemaName: schema, tableName: step.table };
  const { columns, rows } = await read(session[call[step.metadata]](wanted));
  const got = rows.map((row) => step.fields.map((field) => row[columns.indexOf(field)]));
  if (step.includes) assert.ok(got.map(String).includes(String(step.includes)), String(got));
  else assert.deepEqual(got, step.rows);
}

function forThisDriver(step) {
  const exceptions = step.except?.filter(({ drivers }) => drivers.includes("node") || drivers.includes(driver));
  return Object.assign({}, step, ...(exceptions ?? []));
}

const runners = { sql: runSql, cancel: runCancel, large: runLarge, metadata: runMetadata };

for (const { name, steps } of JSON.parse(readFileSync("suite.json", "utf8").replaceAll("{schema}", schema))) {
  test(name, PATIENCE, async (t) => {
    const session = await client.openSession({ initialCatalog: "main", initialSchema: schema });
    t.after(() => session.close());
    for (const step of steps.map(forThisDriver).filter(({ omit }) => !omit)) {
      await runners[Object.keys(runners).find((kind) => kind in step)](session, step);
    }
  });
}
