import { beforeAll, describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildResultSchema } from "../../src/build-format/build";
import { until } from "../support/desktop";
import { chromiumCommand, element, startDrivenDesktop } from "../support/driven-desktop";
import { BASE_IMAGE, harborHost } from "../support/harbor";
import { rea } from "../support/rea";
import { scratchFolder } from "../support/scratch";

const PAGE = `<!doctype html><title>Tickets</title>
<a download="ticket.txt" href="data:application/octet-stream,Ferry%20at%20nine%0A">Download the ticket</a>`;
const LINK_NAMES = { role: "link", name: "Download the ticket" };
const LINK = element(LINK_NAMES.role, LINK_NAMES.name);

const harbor = harborHost();
beforeAll(harbor.createBaseImage);

/** A recipe that gives the browser no flag, and whose solution needs the page's accessibility tree. */
function recipeFor(app: string) {
  const steps = [
    { operation: "waitFor", input: { app, ...LINK_NAMES, timeoutMs: 60_000 } },
    { operation: "click", input: { app, target: LINK } },
  ];
  const prompt = 'Download the ticket "Ferry at nine" as ticket.txt.';
  return scratchFolder({
    "recipe.json": JSON.stringify({ desktop_entry: app, arguments: ["Documents/tickets.html"], prompt }),
    "home/Documents/tickets.html": PAGE,
    "solve.jsonl": steps.map((step) => `${JSON.stringify({ format_version: 1, ...step })}\n`).join(""),
  });
}

describe.each([
  { app: "chromium", noSandbox: true, shifted: true },
  { app: "firefox-esr", noSandbox: false, shifted: false },
])("$app", ({ app, noSandbox, shifted }) => {
  const output = join(scratchFolder(), "built");

  test("is demonstrated, replayed and proven on the private desktop", async () => {
    const target = ["--target", "harbor", "--base-image", BASE_IMAGE];
    const { json } = await rea(["build", recipeFor(app), "--output", output, ...target]);
    const [{ outcome, runs }] = buildResultSchema.parse(json.normalized_result).recipes;
    expect(outcome, json.limitations.join("\n")).toBe("proven");
    const replayed = runs.find(({ kind }) => kind === "replay").home;
    expect(readFileSync(join(output, replayed, "Downloads/ticket.txt"), "utf8")).toBe("Ferry at nine\n");
    expect(/ran on today's date.*deadlocks/.test(json.limitations.join())).toBe(!shifted);
    expect(JSON.parse(readFileSync(join(output, "bundle/rea.json"), "utf8")).plan.launch.no_sandbox).toBe(noSandbox);
  });

  test("starts in Harbor's container, where the solution scores 1", async () => {
    expect((await harbor.trial(join(output, "bundle"), "oracle")).outcome).toEqual({ reward: 1 });
  });
});

describe("on the user's own desktop", () => {
  test("the driver wakes a Chromium that was started without the flag for its tree", async () => {
    await using desktop = await startDrivenDesktop({ files: { "tickets.html": PAGE } });
    const command = chromiumCommand(join(desktop.home, "tickets.html"));
    desktop.spawn(command.filter((word) => word !== "--force-renderer-accessibility"));
    await desktop.must("waitFor", { app: "chromium", ...LINK_NAMES, timeoutMs: 60_000 });
    expect((await desktop.must("getAppState", { app: "chromium" })).snapshot.treeText).toContain("Download the ticket");
  });

  test("a Firefox without a tree gets advice that names its variable", async () => {
    await using desktop = await startDrivenDesktop({ files: { "tickets.html": PAGE } });
    desktop.spawn(["firefox-esr", "tickets.html"]);
    await until("the page", async () => (await desktop.tool("wmctrl", "-l")).includes("Tickets"));
    expect((await desktop.must("getAppState", { app: "firefox-esr" })).issues).toMatchObject([
      { code: "accessibility_error", remediation: expect.stringContaining("GNOME_ACCESSIBILITY=1 for Firefox") },
    ]);
  });
});
