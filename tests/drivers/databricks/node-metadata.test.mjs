// The metadata calls that suite.json lacks, and files of volumes, through Databricks' driver for Node.js.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { after, test } from "node:test";

import databricks from "@databricks/sql";

const { DBSQLClient, DBSQLLogger, LogLevel } = databricks;
const { SUITE_DRIVER: driver, SUITE_SCHEMA: schema, SUITE_SETTINGS: settings } = process.env;
const here = { catalogName: "main", schemaName: schema };

const client = new DBSQLClient({ logger: new DBSQLLogger({ level: LogLevel.warn }) });
await client.connect(JSON.parse(settings));
const session = await client.openSession({ initialCatalog: "main", initialSchema: schema });
after(() => client.close());

async function read(started, ...fields) {
  const operation = await started;
  const rows = await operation.fetchAll();
  await operation.close();
  return rows.map((row) => fields.map((field) => row[field]));
}

test("keys, functions and types", async () => {
  for (const sql of [
    "CREATE TABLE parent (id INT NOT NULL, CONSTRAINT parent_key PRIMARY KEY (id))",
    "CREATE TABLE child (parent_id INT, CONSTRAINT child_link FOREIGN KEY (parent_id) REFERENCES parent)",
    "CREATE FUNCTION listed_tax(x INT) RETURNS INT RETURN x + 1",
  ]) {
    await read(session.executeStatement(sql));
  }
  const keys = session.getPrimaryKeys({ ...here, tableName: "parent" });
  assert.deepEqual(await read(keys, "COLUMN_NAME", "KEY_SEQ", "PK_NAME"), [["id", 1, "parent_key"]]);
  const links = session.getCrossReference({
    parentCatalogName: "main",
    parentSchemaName: schema,
    parentTableName: "parent",
    foreignCatalogName: "main",
    foreignSchemaName: schema,
    foreignTableName: "child",
  });
  assert.deepEqual(await read(links, "PKCOLUMN_NAME", "FKCOLUMN_NAME", "FK_NAME"), [["id", "parent_id", "child_link"]]);
  const functions = session.getFunctions({ ...here, functionName: "listed%" });
  assert.deepEqual(await read(functions, "FUNCTION_NAME"), [["listed_tax"]]);
  assert.ok((await read(session.getTableTypes(), "TABLE_TYPE")).flat().includes("VIEW"));
  assert.ok((await read(session.getTypeInfo(), "TYPE_NAME")).flat().includes("DECIMAL"));
});

// In its REST mode the driver carries out no transfer.
if (driver === "node") {
  test("a file goes up, comes back and is removed", async (t) => {
    const folder = mkdtempSync(join(tmpdir(), "volume"));
    t.after(() => rmSync(folder, { recursive: true }));
    const [up, down, remote] = [join(folder, "up"), join(folder, "down"), `/Volumes/main/${schema}/files/a b/é.bin`];
    const run = (sql) => session.executeStatement(sql, { stagingAllowedLocalPath: folder });
    writeFileSync(up, "one line\n");
    await read(run("CREATE VOLUME files"));
    await run(`PUT '${up}' INTO '${remote}'`);
    await run(`GET '${remote}' TO '${down}'`);
    assert.equal(readFileSync(down, "utf8"), "one line\n");
    await run(`REMOVE '${remote}'`);
    await assert.rejects(run(`GET '${remote}' TO '${down}'`), /404/);
  });
}
