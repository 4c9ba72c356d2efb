import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

import type { Page } from "@playwright/test";

import { attempt, choose, press, submit } from "./controls";
import { checkView, expect, markup, test } from "./fixtures";
import type { Tarn } from "./server";

const oddName = `50%2F #1? é+[a] it's ${markup}`;
const orders = "id,item,price\n1,rope,24.50\n2,map,9.99\n3,stove,61.00\n";
const drawing = `<svg xmlns="http://www.w3.org/2000/svg" width="480" height="240"><script>alert(1)</script>
  <path d="M0 240 140 40l90 120 70-70 180 150z" fill="#12909e"/></svg>`;

const places = {
  workspace: "/workspace/Shared",
  volume: "/files/Volumes/main/default/landing",
  DBFS: "/files/dbfs",
  bucket: "/buckets/landing",
};

test.beforeEach(async ({ tarn }) => {
  await tarn.sql("CREATE VOLUME main.default.landing COMMENT 'Files as they arrive'");
  await tarn.api("POST", "/_tarn/buckets", { name: "landing" });
});

async function upload(page: Page, files: Record<string, string | Buffer>): Promise<void> {
  const chooser = page.waitForEvent("filechooser");
  await press(page, "Upload");
  const given = Object.entries(files).map(([name, data]) => ({
    name,
    mimeType: "text/html",
    buffer: Buffer.from(data),
  }));
  await (await chooser).setFiles(given);
}

async function downloaded(page: Page): Promise<string> {
  const download = page.waitForEvent("download");
  await press(page, "Download");
  return readFileSync(await (await download).path(), "utf8");
}

/** Runs the SQL that a button hands to the editor, and gives its first column. */
async function queried(page: Page, tarn: Tarn, button: string): Promise<unknown[]> {
  await page.getByText(button, { exact: true }).click();
  const editor = page.locator(".cm-line");
  await expect(editor.first()).toHaveText("SELECT *");
  const rows = await tarn.sql((await editor.allTextContents()).join("\n"));
  return rows.map(([first]) => first);
}

/** Drops a folder from the disk on the list, as the desktop would. */
async function dropFolder(page: Page, folder: string): Promise<void> {
  const { x, y } = (await page.getByRole("table").boundingBox())!;
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await browser.send("Input.dispatchDragEvent", { type, x: x + 50, y: y + 50, data });
  }
}

function link(page: Page, name: string) {
  return page.getByRole("main").getByRole("link", { name, exact: true });
}

for (const [place, address] of Object.entries(places)) {
  test(`odd names are made, edited, queried and deleted in ${place}`, async ({ page, tarn, expectedErrors }) => {
    // A name that is taken is refused. A deletion can overtake the refresh of what it deletes.
    expectedErrors.push(/status of (400|404|409)/);
    const file = `${oddName}.csv`;
    await page.goto(address);
    await choose(page, "New", "Folder");
    await attempt(page, "Create", { Name: "a/b" });
    await expect(page.getByText("A name cannot hold a slash.")).toBeVisible();
    await submit(page, "Create", { Name: oddName });
    await link(page, oddName).click();
    await expect(page.getByText("This folder is empty")).toBeVisible();

    await upload(page, { [file]: "old" });
    await expect(link(page, file)).toBeVisible();
    await upload(page, { [file]: "\uFEFFn\r\n1\r\n" });
    await submit(page, "Replace");
    await link(page, file).click();
    await page.reload();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(file);
    await page.getByRole("textbox").press("ControlOrMeta+End");
    await page.keyboard.type("2\n");
    await page.keyboard.press("ControlOrMeta+s");
    await expect(page.getByText(`Saved ${file}.`)).toBeVisible();
    expect(await downloaded(page)).toBe("\uFEFFn\r\n1\r\n2\r\n");

    expect(await queried(page, tarn, "Query")).toEqual(["1", "2"]);

    await page.goto(address);
    await choose(page, `Actions for ${oddName}`, "Delete");
    await submit(page, "Delete");
    await expect(page.getByText("This folder is empty")).toBeVisible();
  });
}

test("buckets are made, filled, browsed and deleted", async ({ page, tarn, expectedErrors }) => {
  expectedErrors.push(/status of (400|409)/);
  await page.goto("/buckets");
  await press(page, "Delete landing");
  await submit(page, "Delete");
  await expect(page.getByText("No buckets yet")).toBeVisible();
  await checkView(page, "buckets-none");

  await press(page, "New bucket");
  await attempt(page, "Create", { Name: markup });
  await expect(page.getByRole("dialog").getByRole("alert")).toBeVisible();
  await submit(page, "Create", { Name: "raw" });
  await upload(page, { "orders.csv": orders, "ridge.svg": drawing });
  // What an S3 client uploads appears by itself.
  await fetch(`${tarn.url}/raw/2026/part-0.json`, { method: "PUT", body: "{}" });
  await expect(page.getByRole("table").getByRole("link")).toHaveText(["2026", "orders.csv", "ridge.svg"]);
  await checkView(page, "buckets-objects");
  await link(page, "ridge.svg").click();
  await expect(page.getByRole("main").getByRole("img", { name: /ridge/ })).toBeVisible();
  await expect(page.getByText("s3://raw/ridge.svg")).toBeVisible();

  await link(page, "Buckets").click();
  await checkView(page, "buckets-list");
  await press(page, "Delete raw");
  await attempt(page, "Delete");
  await expect(page.getByRole("dialog").getByRole("alert")).toBeVisible();
  await checkView(page, "buckets-delete");
  await page.getByRole("checkbox").check();
  await submit(page, "Delete");
  await expect(page.getByText("No buckets yet")).toBeVisible();
});

test("a volume takes uploads, pages its files, and shows none as a page", async ({ page, tarn }) => {
  const api = "/api/2.0/fs/files/Volumes/main/default/landing";
  await Promise.all(Array.from({ length: 205 }, (_, n) => tarn.api("PUT", `${api}/sensors/part-${n}.json`, "{}")));
  await page.goto("/files");
  await expect(page.getByText("Files as they arrive")).toBeVisible();
  await checkView(page, "files-places");
  await link(page, "main.default.landing").click();
  await upload(page, {
    "orders.csv": orders,
    "ridge.svg": drawing,
    "report.html": "<script>alert(1)</script>",
    "model.bin": Buffer.alloc(90_000),
  });
  await expect(page.getByRole("table").getByRole("link")).toHaveText([
    "sensors",
    "model.bin",
    "orders.csv",
    "report.html",
    "ridge.svg",
  ]);
  await checkView(page, "files-volume");

  await link(page, "ridge.svg").click();
  await expect(page.getByRole("img", { name: "ridge.svg" })).toHaveJSProperty("naturalWidth", 480);
  await checkView(page, "files-image");
  for (const name of ["ridge.svg", "report.html"]) {
    const download = page.waitForEvent("download");
    await page.evaluate((url) => location.assign(url), `${api}/${name}`);
    expect((await download).suggestedFilename()).toBe(name);
  }

  await link(page, "main.default.landing").click();
  await choose(page, "Actions for model.bin", "Rename");
  await submit(page, "Rename", { Name: "weights.bin" });
  await link(page, "weights.bin").click();
  await expect(page.getByText("This file is not text")).toBeVisible();
  await page.goBack();
  await link(page, "sensors").click();
  await press(page, "Show more (5 left)");
  await expect(page.getByRole("table").getByRole("link").last()).toHaveText("part-204.json");
  await page.getByLabel("Filter by name").fill("t-204");
  await expect(page.getByRole("table").getByRole("link")).toHaveCount(1);
});

test("a dropped folder is uploaded, and a JSON document and a Delta folder are queried", async ({
  page,
  tarn,
}, info) => {
  mkdirSync(info.outputPath("export/deep"), { recursive: true });
  writeFileSync(info.outputPath("export/deep/pretty.json"), JSON.stringify([{ n: 1 }, { n: 2 }], null, 2));
  await tarn.sql("CREATE TABLE delta.`dbfs:/lakes` AS SELECT 7 AS n");
  await page.goto(places.DBFS);
  await dropFolder(page, info.outputPath("export"));
  for (const name of ["export", "deep", "pretty.json"]) await link(page, name).click();
  expect(await queried(page, tarn, "Query")).toEqual(["1", "2"]);
  await page.goto(`${places.DBFS}/lakes`);
  expect(await queried(page, tarn, "Query table")).toEqual(["7"]);
});

test("a notebook is made and edited, and no edit is lost", async ({ page, tarn }) => {
  const source =
    '# Databricks notebook source\norders = spark.table("main.default.orders")\n\n# COMMAND ----------\n\ndisplay(orders.groupBy("item").count())\n';
  const put = (name: string, text: string) =>
    tarn.api("POST", `/api/2.0/workspace-files/import-file/Shared/${name}?overwrite=true`, text);
  await put("daily_report.py", source);
  await put("requirements.txt", "requests==2.32.3\n");
  await page.goto(places.workspace);
  await choose(page, "New", "Notebook");
  await page.getByLabel("Language").selectOption("SQL");
  await submit(page, "Create", { Name: "checks" });
  await expect(page.getByRole("textbox")).toContainText("-- Databricks notebook source");
  await link(page, "Shared").click();
  await expect(page.getByText("SQL notebook")).toBeVisible();
  await checkView(page, "workspace-folder");

  await link(page, "daily_report").click();
  await page.getByRole("textbox").press("ControlOrMeta+End");
  await page.keyboard.type("mine = 1");
  await checkView(page, "workspace-notebook");
  await link(page, "Open in JupyterLab").click();
  await expect(page).toHaveURL("/notebooks/Shared/daily_report.ipynb");
  await expect(page.getByText("tarn spark install")).toBeVisible();
  await checkView(page, "notebooks-missing");

  await put("daily_report.py", `${source}theirs = 2\n`);
  await page.goBack();
  await expect(page.getByText("The file has changed since you began to edit it.")).toBeVisible();
  await press(page, "Overwrite");
  await expect(page.getByText("Unsaved")).toBeHidden();
  expect(await downloaded(page)).toContain(`${source}mine = 1`);
});

test("a file that an edit would damage is only shown, and a volume is made", async ({ page, tarn, expectedErrors }) => {
  expectedErrors.push(/status of 404/);
  const cases = {
    "is not UTF-8": Buffer.from("café", "latin1"),
    "mixes line endings": "a\r\nb\n",
    "first 1 MiB": "row\n".repeat(300_000),
  };
  for (const [reason, content] of Object.entries(cases)) {
    await tarn.api("PUT", "/api/2.0/fs/files/Volumes/main/default/landing/a.txt", content);
    await page.goto(`${places.volume}/a.txt`);
    await expect(page.getByText(reason)).toBeVisible();
    await expect(page.getByRole("button", { name: "Save" })).toBeHidden();
  }
  await page.goto("/files");
  await press(page, "New volume");
  await submit(page, "Create", { Name: "archive" });
  await expect(page).toHaveURL("/files/Volumes/main/default/archive");
  await page.goto("/files/absent");
  await expect(page.getByRole("heading", { name: "Not found" })).toBeVisible();
});
