import { checkView, expect, test } from "./fixtures";
import { warehouseId } from "./server";

test("a first visit leads to a chart, and the next one to recent work", async ({ page, tarn }) => {
  await page.goto("/");
  await expect(page.getByText("A lakehouse on your laptop")).toBeVisible();
  await checkView(page, "home-first");

  await page.getByRole("button", { name: "Try it with sample data" }).click();
  const result = page.getByRole("region", { name: "Result", exact: true });
  await expect(result).toContainText("48 rows");
  await expect(result.locator("svg g[aria-label=line] path")).toHaveCount(2);
  await checkView(page, "home-chart");

  const { id } = await tarn.api("POST", "/api/2.0/sql/queries", {
    query: { display_name: "Takings", query_text: "SELECT sum(revenue) FROM demo.bikes.daily_trips" },
  });
  const tasks = [{ task_key: "takings", sql_task: { warehouse_id: warehouseId, query: { query_id: id } } }];
  await tarn.api("POST", "/api/2.2/jobs/runs/submit", { run_name: "Nightly takings", tasks });
  await tarn.sql("SELECT * FROM demo.bikes.station_activity ORDER BY departures DESC");
  await page.goto("/catalog/demo/bikes/weather");
  await expect(page.getByRole("tabpanel")).toContainText("rain_mm");
  await page.getByRole("link", { name: "Home" }).click();

  const section = (title: string) => page.locator("section", { has: page.getByRole("heading", { name: title }) });
  await expect(section("Recent runs").getByRole("listitem")).toContainText(/Nightly takings.*Succe/);
  await expect(section("Tables").getByRole("listitem").first()).toContainText("weather");
  // The statements that made the sample, and those of the catalog's pages, are left out.
  await expect(section("Recent queries").getByRole("listitem")).toHaveCount(3);
  await checkView(page, "home-recent");
});

test("Connect shows each client's snippet as the server wrote it", async ({ page, tarn }) => {
  const { id } = await tarn.api("POST", "/api/2.0/sql/warehouses", { name: "Reports" });
  await page.goto("/connect");
  const code = page.getByRole("article").locator("pre").last();
  await expect(code).toContainText(`host="${tarn.url}"`);
  await page.getByLabel("Warehouse", { exact: true }).selectOption("Reports");
  await expect(code).toContainText(id);
  await checkView(page, "connect");

  const { snippets } = await tarn.api("GET", `/_tarn/connect?warehouse_id=${id}`);
  const clients = page.getByRole("navigation", { name: "Clients" });
  for (const snippet of snippets) {
    await clients.getByRole("link", { name: snippet.title, exact: true }).press("Enter");
    await expect.poll(() => code.textContent()).toBe(snippet.code.trimEnd());
  }
});
