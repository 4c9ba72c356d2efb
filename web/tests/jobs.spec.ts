import type { Page } from "@playwright/test";

import { checkView, expect, markup, test } from "./fixtures";
import { type Tarn, warehouseId } from "./server";

const api = "/api/2.2/jobs";
const endless = "SELECT count(*) FROM range(1000000000000000) WHERE id % 7 = 1";

const after = (...keys: string[]) => ({ depends_on: keys.map((task_key) => ({ task_key })) });
const node = (page: Page, key: string) => page.locator(`[data-node="${key}"]`).getByRole("button");
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
const heading = (page: Page) => page.locator("main header");

function condition(task_key: string, left = "1", right = "1") {
  return { task_key, condition_task: { op: "EQUAL_TO", left, right } };
}

async function sqlTask(tarn: Tarn, task_key: string, text: string, parameters = {}) {
  const path = `/Shared/${task_key}.sql`;
  const content = Buffer.from(text).toString("base64");
  await tarn.api("POST", "/api/2.0/workspace/import", { path, content, format: "RAW", overwrite: true });
  return { task_key, sql_task: { warehouse_id: warehouseId, file: { path }, parameters } };
}

async function create(tarn: Tarn, settings: object): Promise<number> {
  return (await tarn.api("POST", `${api}/create`, settings)).job_id;
}

async function runToEnd(tarn: Tarn, job_id: number, job_parameters = {}) {
  const { run_id } = await tarn.api("POST", `${api}/run-now`, { job_id, job_parameters });
  const read = () => tarn.api("GET", `${api}/runs/get?run_id=${run_id}`);
  await expect.poll(async () => (await read()).state.result_state, { intervals: [50] }).toBeTruthy();
  return read();
}

async function settingsOf(tarn: Tarn, page: Page) {
  await expect(page).toHaveURL(/\/jobs\/\d+$/);
  return (await tarn.api("GET", `${api}/get?job_id=${page.url().split("/").at(-1)}`)).settings;
}

/** A job whose task `validate` fails, twice, unless its parameter `batch` is a number. */
async function nightlySales(tarn: Tarn): Promise<number> {
  const report = await create(tarn, { name: "Refresh reports", tasks: [condition("is_due")] });
  const region = await sqlTask(tarn, "region", "SELECT upper(:region)", { region: "{{input}}" });
  return create(tarn, {
    name: "Nightly sales",
    description: "Loads the day's orders and totals them by region.",
    tags: { team: "finance" },
    parameters: [{ name: "batch", default: "1" }],
    schedule: { quartz_cron_expression: "0 30 2 * * ?", timezone_id: "Europe/Oslo", pause_status: "PAUSED" },
    tasks: [
      await sqlTask(tarn, "ingest", "SELECT count(*) AS orders FROM range(1000)"),
      { ...condition("has_orders", "{{tasks.ingest.output.first_row.orders}}", "1000"), ...after("ingest") },
      {
        ...(await sqlTask(tarn, "validate", "SELECT 1;\nSELECT CAST(:batch AS INT)")),
        ...after("ingest"),
        max_retries: 1,
      },
      {
        task_key: "totals",
        for_each_task: { inputs: '["north", "south", "west"]', task: region },
        depends_on: [{ task_key: "has_orders", outcome: "true" }],
      },
      { task_key: "publish", run_job_task: { job_id: report }, ...after("totals", "validate") },
    ],
  });
}

test("the list finds, runs, pauses and deletes jobs, and a job shows its history", async ({ page, tarn }) => {
  await page.goto("/jobs");
  await expect(page.getByText("No jobs yet")).toBeVisible();
  const id = await nightlySales(tarn);
  for (const batch of ["1", "2", "x", "3", "4"]) await runToEnd(tarn, id, { batch });
  await tarn.api("POST", `${api}/runs/submit`, { run_name: "Backfill March", tasks: [condition("check")] });

  const row = page.getByRole("row", { name: "Nightly sales" });
  await expect(row).toContainText("Every day at 02:30 (Europe/Oslo)");
  await expect(row.getByRole("link", { name: /^Succeeded/ })).toHaveCount(4);
  await expect(row.getByRole("link", { name: /^Failed/ })).toHaveCount(1);
  await checkView(page, "jobs-list");
  await page.getByRole("searchbox", { name: "Search by name" }).fill("FINANCE");
  await expect(page.getByRole("row")).toHaveCount(2);
  await button(page, "Run Nightly sales now").click();
  await row.getByRole("link", { name: "Nightly sales" }).click();

  await expect(page.getByRole("link", { name: /^validate: Succeeded/ })).toHaveCount(5);
  await expect(page.getByRole("link", { name: /^publish: Upstream failed/ })).toHaveCount(1);
  await checkView(page, "jobs-job");
  const fitted = (await node(page, "ingest").boundingBox())!;
  const left = async () => (await node(page, "ingest").boundingBox())!.x;
  await page.mouse.move(fitted.x, fitted.y - 20);
  await page.mouse.down();
  await page.mouse.move(fitted.x + 100, fitted.y - 20, { steps: 4 });
  await page.mouse.up();
  await expect.poll(left).toBeGreaterThan(fitted.x + 50);
  await button(page, "Fit to view").click();
  await expect.poll(left).toBeLessThan(fitted.x + 50);
  await node(page, "ingest").focus();
  await page.keyboard.press("ArrowRight");
  await expect(page.locator("[data-node] :focus")).toHaveText(/has_orders|validate/);
  await node(page, "validate").press("Enter");
  await expect(page.getByRole("tabpanel")).toContainText("Up to 1");
  await button(page, "Resume").click();
  await button(page, "Pause").click();
  await expect(button(page, "Resume")).toBeVisible();
  expect((await tarn.api("GET", `${api}/get?job_id=${id}`)).settings.schedule.pause_status).toBe("PAUSED");

  await page.goto("/runs");
  await expect(page.getByRole("row", { name: "Nightly sales" })).toHaveCount(6);
  await checkView(page, "jobs-runs");
  await page.getByRole("radio", { name: "Submitted once" }).check();
  await expect(page.getByRole("row")).toHaveText([/Name/, /Backfill March/]);

  await page.goto("/jobs");
  await button(page, "Actions for Nightly sales").click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await button(page, "Delete").click();
  await expect(page.getByRole("row")).toHaveText([/Name/, /Refresh reports/]);
});

test("a failed run shows its error, attempts and iterations, and is repaired", async ({ page, tarn }) => {
  await page.goto(`/jobs/${await nightlySales(tarn)}`);
  await button(page, "Run with parameters").click();
  await field(page, "batch").fill("latest");
  await button(page, "Run").click();
  await expect(heading(page)).toContainText("Failed");
  await expect(node(page, "validate")).toContainText("Failed · try 2");
  await expect(page.getByRole("alert")).toContainText("CAST_INVALID_INPUT");
  await page.reload();
  await expect(page.getByRole("tabpanel")).toContainText("Statement 2 of 2:");
  await checkView(page, "jobs-run-failed");

  await node(page, "totals").click();
  await expect(page.getByRole("row", { name: "Iteration 2" })).toContainText("region=south");
  await checkView(page, "jobs-run-iterations");
  await button(page, "Iteration 3").click();
  await page.reload();
  await expect(page.getByRole("log")).toContainText("SELECT upper(:region)");

  for (const [index, batch] of ["still wrong", "7"].entries()) {
    await button(page, "Repair run").click();
    await expect(page.getByRole("checkbox", { name: "validate" })).toBeChecked();
    await expect(page.getByRole("checkbox", { name: "ingest" })).not.toBeChecked();
    await field(page, "batch").fill(batch);
    if (index === 0) await checkView(page, "jobs-repair");
    await button(page, "Repair").click();
    await expect(node(page, "validate")).toContainText(["Failed · try 4", "Succeeded · try 5"][index]);
  }
  await expect(heading(page)).toContainText("Succeeded");

  await page.getByRole("radio", { name: "Timeline" }).check();
  await page.getByRole("group", { name: "Timeline" }).getByRole("button", { name: "validate" }).click();
  await field(page, "Attempt").selectOption({ index: 0 });
  await page.getByRole("tab", { name: "Details" }).click();
  await expect(page.getByRole("tabpanel")).toContainText("latest");
  await checkView(page, "jobs-run-timeline");

  await page.getByRole("button", { name: "publish" }).click();
  await page.getByRole("tab", { name: "Output" }).click();
  await page.getByRole("link", { name: "Open the run that this task started" }).click();
  await expect(heading(page)).toContainText("Refresh reports");
  await page.getByRole("link", { name: "By another job" }).click();
  await expect(node(page, "publish")).toHaveAttribute("aria-pressed", "true");
});

test("a running task's long log follows its end, and the run is canceled", async ({ page, tarn }) => {
  const lines = Array.from({ length: 100_000 }, (_, index) => `   batch ${index} is in place`).join("\n");
  const load = await sqlTask(tarn, "load", `SELECT /*\n${lines}\n*/ 1;\n${endless}`);
  const tasks = [condition("is_due"), { ...load, depends_on: [{ task_key: "is_due", outcome: "true" }] }];
  const job_id = await create(tarn, { name: "Reload", tasks: [...tasks, { ...condition("check"), ...after("load") }] });
  const { run_id } = await tarn.api("POST", `${api}/run-now`, { job_id });
  await page.goto((await tarn.api("GET", `${api}/runs/get?run_id=${run_id}`)).run_page_url);

  const log = page.getByRole("log");
  await expect(log.getByText(endless)).toBeInViewport();
  await expect(node(page, "load")).toContainText("Running");
  await expect(node(page, "check")).toContainText("Waiting");
  expect(await log.locator("[data-line]").count()).toBeLessThan(200);
  await checkView(page, "jobs-run-live");

  await log.press("Home");
  await expect(button(page, "Follow")).toHaveAttribute("aria-pressed", "false");
  await expect(log.getByText("Statement 1 of 2")).toBeInViewport();
  await button(page, "Follow").click();
  await button(page, "Cancel run").click();
  await expect(log.getByText("Stopped after")).toBeInViewport();
  await expect(node(page, "check")).toContainText("Upstream canceled");
  await page.getByRole("searchbox", { name: "Filter lines" }).fill("batch 54321 ");
  await expect(log).toHaveText("batch 54321 is in place");
});

test("the form creates a job with every type of task", async ({ page, tarn, expectedErrors }) => {
  expectedErrors.push(/400.*jobs\/create/, /workspace\/list/);
  const other = await create(tarn, { name: "Refresh reports", tasks: [condition("is_due")] });
  const query = await tarn.api("POST", "/api/2.0/sql/queries", {
    query: { display_name: "Totals", query_text: "SELECT 1" },
  });
  const add = async (type: string, fields: Record<string, string>) => {
    await button(page, "Add task").click();
    await page.getByRole("menuitem", { name: type }).click();
    await expect(page.getByRole("menu")).toHaveCount(0);
    for (const [label, value] of Object.entries(fields)) await field(page, label).fill(value);
  };
  await page.goto("/jobs/new");
  await field(page, "Job name").fill("Weekly model");
  await add("SQL", { "Task name": "extract", Retries: "2" });
  await button(page, "Create").click();
  await expect(page.getByRole("alert")).toContainText("Task extract: Missing required field: query_id");
  await field(page, "Query").selectOption("Totals");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await add("If/else", { "Left side": "{{tasks.extract.result_state}}", "Right side": "success" });
  await add("Notebook", { "Notebook path": "/Shared/features" });
  await field(page, "Outcome of task_2").selectOption("false");
  await button(page, "Add to Parameters").click();
  await field(page, "Parameters 1 name").fill("days");
  await field(page, "Parameters 1 value").fill("7");
  await add("Python file", { "Python file": "/Workspace/Shared/train.py", "Time-out (s)": "60" });
  await add("Python wheel", { Package: "scoring", "Entry point": "main" });
  await add("JAR", { "Main class": "example.Export" });
  await button(page, "Add to Libraries").click();
  await field(page, "Libraries 1 kind").selectOption("jar");
  await field(page, "Libraries 1").fill("/Volumes/main/default/jars/export.jar");
  await node(page, "extract").click();
  await field(page, "Task name").fill("orders");
  await add("For each", { Inputs: "[1, 2]" });
  await field(page, "Query").selectOption("Totals");
  await add("Run job", {});
  await field(page, "Job to run").selectOption("Refresh reports");
  await field(page, "Run if, of those").selectOption("ALL_DONE");
  await page.getByRole("tab", { name: "Trigger" }).click();
  await field(page, "The job runs").selectOption("On a schedule");
  await field(page, "Common schedules").selectOption("Every Monday at 06:00");
  await field(page, "Paused").check();
  await checkView(page, "jobs-create");
  await button(page, "Create").click();

  const sql_task = { warehouse_id: warehouseId, query: { query_id: query.id } };
  expect(await settingsOf(tarn, page)).toMatchObject({
    name: "Weekly model",
    schedule: { quartz_cron_expression: "0 0 6 ? * MON", timezone_id: "UTC", pause_status: "PAUSED" },
    environments: [{ environment_key: "default" }],
    tasks: [
      { task_key: "orders", sql_task, max_retries: 2 },
      { ...after("orders"), condition_task: { left: "{{tasks.orders.result_state}}", right: "success" } },
      { depends_on: [{ task_key: "task_2", outcome: "false" }], notebook_task: { base_parameters: { days: "7" } } },
      { spark_python_task: { python_file: "/Workspace/Shared/train.py" }, timeout_seconds: 60 },
      { python_wheel_task: { package_name: "scoring", entry_point: "main" }, environment_key: "default" },
      {
        spark_jar_task: { main_class_name: "example.Export" },
        libraries: [{ jar: "/Volumes/main/default/jars/export.jar" }],
      },
      { ...after("orders"), for_each_task: { inputs: "[1, 2]", task: { sql_task } } },
      { run_job_task: { job_id: other }, run_if: "ALL_DONE" },
    ],
  });
});

test("editing keeps unknown fields and exact ids, and notices another's change", async ({ page, tarn }) => {
  const id = await nightlySales(tarn);
  const stored = async () => (await fetch(`${tarn.url}${api}/get?job_id=${id}`)).text();
  const call = {
    task_key: "archive",
    run_job_task: { job_id: "9007199254740993", sql_params: { a: "b" } },
    health: { rules: [] },
  };
  const unknown = {
    email_notifications: { on_failure: ["ops@example.com"] },
    tasks: [{ ...call, ...after("publish") }],
  };
  await tarn.api("POST", `${api}/update`, { job_id: id, new_settings: unknown });
  const before = await stored();
  expect(before).toContain("9007199254740993");

  await page.goto(`/jobs/${id}/edit`);
  await field(page, "Job name").fill("Daily sales");
  await page.getByRole("link", { name: "Nightly sales" }).click();
  await page.getByRole("link", { name: "Edit", exact: true }).click();
  await expect(field(page, "Job name")).toHaveValue("Daily sales");
  await checkView(page, "jobs-edit-job");
  await node(page, "validate").click();
  await expect(page.getByRole("checkbox", { name: "publish" })).toHaveCount(0);
  await field(page, "Retries").fill("3");
  await checkView(page, "jobs-edit-task");
  await page.getByRole("tab", { name: "JSON" }).click();
  const json = page.getByRole("textbox", { name: "Settings as JSON" });
  await expect(json).toContainText("email_notifications");
  await checkView(page, "jobs-edit-json");
  await json.fill('{"tasks": [{"task_key": "a", "depends_on": "b"}]}');
  await expect(page.getByRole("alert")).toContainText("settings.tasks[0].depends_on must be a list");
  await expect(button(page, "Save")).toBeDisabled();
  await button(page, "Revert").click();
  await button(page, "Save").click();
  await expect(page).toHaveURL(`/jobs/${id}`);
  expect(await stored()).toBe(
    before.replace("Nightly sales", "Daily sales").replace('"max_retries":1', '"max_retries":3'),
  );

  await page.getByRole("link", { name: "Edit", exact: true }).click();
  await page.getByRole("tab", { name: "JSON" }).click();
  await json.fill('{"tasks": [{"task_key": "only", "run_job_task": {"job_id": 9007199254740995}}]}');
  await expect(page.locator("[data-node]")).toHaveText([/only/]);
  await tarn.api("POST", `${api}/update`, { job_id: id, new_settings: { name: "Renamed" } });
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("changed elsewhere");
  await button(page, "Save").click();
  await expect.poll(stored).toContain('"job_id":9007199254740995');
});

test("the form sets each trigger, and a run takes some tasks with their own parameters", async ({ page, tarn }) => {
  await tarn.sql("CREATE TABLE main.default.orders (id INT)", "CREATE VOLUME main.default.inbox");
  const id = await create(tarn, { tasks: [condition("first"), await sqlTask(tarn, "second", "SELECT :day")] });
  const url = "/Volumes/main/default/inbox/";
  const triggers: [string, string, string, object][] = [
    ["At an interval", "Every", "12", { periodic: { interval: 12, unit: "HOURS" } }],
    ["When a file arrives", "Folder", url, { file_arrival: { url } }],
    [
      "When tables change",
      "Tables 1",
      "main.default.orders",
      { table_update: { table_names: ["main.default.orders"] } },
    ],
  ];
  for (const [starter, label, value, trigger] of triggers) {
    await page.goto(`/jobs/${id}/edit?tab=trigger`);
    await field(page, "The job runs").selectOption(starter);
    await field(page, label).fill(value);
    await button(page, "Save").click();
    expect((await settingsOf(tarn, page)).trigger).toEqual({ ...trigger, pause_status: "UNPAUSED" });
  }

  await button(page, "Run with parameters").click();
  await button(page, "Add to SQL parameters").click();
  await field(page, "SQL parameters 1 name").fill("day");
  await field(page, "SQL parameters 1 value").fill("Monday");
  await page.getByRole("checkbox", { name: "first" }).uncheck();
  await button(page, "Run").click();
  await expect(node(page, "second")).toContainText("Succeeded");
  await expect(node(page, "first")).toContainText("Disabled");
});

test("markup stays text, and a missing run says so", async ({ page, tarn, expectedErrors }) => {
  const task = await sqlTask(tarn, "constructor", `SELECT raise_error('${markup}')`);
  const run = await runToEnd(tarn, await create(tarn, { name: markup, tags: { [markup]: "" }, tasks: [task] }));
  await page.goto("/jobs");
  await page.getByRole("link", { name: markup }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(markup);
  await page.goto(run.tasks[0].run_page_url);
  await expect(page.getByRole("alert")).toContainText(markup);
  await page.getByRole("tab", { name: "Log" }).click();
  await expect(page.getByRole("log")).toContainText(markup);
  await expect(page.locator("main :is(img, b)")).toHaveCount(0);

  expectedErrors.push(/runs\/get\?run_id=12345/);
  await page.goto("/runs/12345");
  await expect(page.getByRole("alert")).toContainText("12345");
});

test("a dbt task is edited in the form, and its run says that there is no dbt", async ({ page, tarn }) => {
  await tarn.api("POST", "/api/2.0/workspace/mkdirs", { path: "/Shared/shop" });
  const dbt_task = { commands: ["dbt build"], project_directory: "/Shared/shop", warehouse_id: warehouseId };
  const job = await create(tarn, { name: "Shop", tasks: [{ task_key: "build", dbt_task }] });
  await page.goto(`/jobs/${job}/edit`);
  await node(page, "build").click();
  await field(page, "Schema").fill("analytics");
  await page.getByText("The project's own").click();
  await field(page, "Profiles directory").fill(".");
  await button(page, "Save").click();
  const [saved] = (await settingsOf(tarn, page)).tasks;
  expect(saved.dbt_task).toEqual({
    commands: ["dbt build"],
    project_directory: "/Shared/shop",
    profiles_directory: ".",
  });

  await page.goto(`/runs/${(await runToEnd(tarn, job)).run_id}`);
  await expect(page.getByText("The task has no dbt").first()).toBeVisible();
});
