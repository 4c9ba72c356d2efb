// Drives Tarn through Snowflake's driver for Node.js. The arguments are an empty folder and the connection's options in JSON.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";

// Left alone, the driver probes cloud metadata addresses as it is imported.
process.env.SNOWFLAKE_DISABLE_PLATFORM_DETECTION = "true";
process.env.AWS_EC2_METADATA_DISABLED = "true";
const { default: snowflake } = await import("snowflake-sdk");
snowflake.configure({ disableOCSPChecks: true, logLevel: "OFF" });

const MANY = 200_000;
const [folder, options] = process.argv.slice(2);
const connection = snowflake.createConnection(JSON.parse(options));
await promisify(connection.connect).call(connection);
after(() => promisify(connection.destroy).call(connection));

function run(sqlText, binds) {
  return new Promise((resolve, reject) => {
    connection.execute({ sqlText, binds, complete: (error, _, rows) => (error ? reject(error) : resolve(rows)) });
  });
}

test("types go both ways", async () => {
  await run("ALTER SESSION SET TIMEZONE = 'UTC'");
  await run(`CREATE TABLE kinds (i INT, d NUMBER(10,2), f FLOAT, s VARCHAR, b BOOLEAN, raw BINARY, v VARIANT, nothing INT,
    day DATE, clock TIME, ntz TIMESTAMP_NTZ, ltz TIMESTAMP_LTZ, tz TIMESTAMP_TZ)`);
  const moment = "2024-02-29 01:02:03.456";
  const plain = [-129, -0.5, 0.1, 'a "b" \\ \n é', true];
  const times = ["1969-12-31", "23:59:58", moment, moment, `${moment} +05:30`];
  const insert = "INSERT INTO kinds SELECT ?, ?, ?, ?, ?, to_binary(?), parse_json(?), ?, ?, ?, ?, ?, ?";
  await run(insert, [...plain, "00FF", '{"a":[1]}', null, ...times]);

  const [{ DAY, NTZ, LTZ, TZ, RAW, ...rest }] = await run("SELECT * FROM kinds");
  assert.deepEqual(Object.values(rest), [...plain, { a: [1] }, null, "23:59:58"]);
  assert.equal(Buffer.compare(RAW, Buffer.from([0, 255])), 0);
  assert.deepEqual(
    [DAY, NTZ, LTZ, TZ].map((value) => value.toJSON()),
    ["1969-12-31", moment, `${moment} +0000`, `${moment} +0530`],
  );
});

test("a batch", async () => {
  await run("CREATE TABLE batch (n INT, label VARCHAR)");
  const rows = Array.from({ length: 1000 }, (_, n) => [n, n % 2 ? null : `row ${n}`]);
  assert.deepEqual(await run("INSERT INTO batch VALUES (?, ?)", rows), [{ "number of rows inserted": rows.length }]);
  assert.deepEqual((await run("SELECT * FROM batch ORDER BY n")).map(Object.values), rows);
});

test("a large result", async () => {
  const rows = await run(`SELECT row_number() OVER (ORDER BY seq8()) AS n, repeat('x', 40) AS filler
    FROM TABLE(GENERATOR(ROWCOUNT => ${MANY})) ORDER BY n`);
  assert.equal(rows.length, MANY);
  assert.ok(rows.every((row, index) => row.N === index + 1 && row.FILLER.length === 40));
});

test("an error", async () => {
  await assert.rejects(run("SELECT * FROM missing"), { code: "002003", sqlState: "42S02" });
});

test("PUT and GET", async () => {
  writeFileSync(`${folder}/a.csv`, "1,one\n");
  await run("CREATE STAGE files");
  assert.equal((await run(`PUT file://${folder}/a.csv @files`))[0].status, "UPLOADED");
  assert.equal((await run(`GET @files file://${folder}/`))[0].status, "DOWNLOADED");
  assert.equal(gunzipSync(readFileSync(`${folder}/a.csv.gz`)).toString(), "1,one\n");
});
