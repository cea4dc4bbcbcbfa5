import { expect, test } from "bun:test";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { usingBrowser } from "../support/browser";
import { recordedCapture } from "../support/recorded-capture";
import { scratchFolder } from "../support/scratch";
import { recordedBuild, recordedWitness, reported } from "./support";

const open = usingBrowser();
const MARKUP = `</title></style>"'><img src=x onerror=alert(1)><script>alert(1)</script><!-- &amp; $&`;

const editOf = (before: string, after: string, name = "note.txt", more = {}) =>
  recordedCapture({
    before: { [name]: before },
    checkpoints: { saved: { [name]: after } },
    arguments: [name],
    ...more,
  });

test("a capture: the verdict, then the timeline, then the document's diff with the noise folded", async () => {
  const capture = recordedCapture({
    before: { "Documents/a.json": '{"room": "Birch tree", "size": 1}', ".config/notes/rc": "[ui]\nwidth=1\n" },
    checkpoints: {
      saved: { "Documents/a.json": '{"room": "Maple tree", "size": 1}', "Music/b.txt": "x" },
      exit: { ".config/notes/rc": "[ui]\nwidth=2\n" },
    },
    arguments: ["Documents/a.json"],
    stateDirectories: [".config/notes"],
    titles: ["a.json - Notes"],
  });
  const page = await open(await reported(capture));
  expect(await page.textOf("h1, h2")).toEqual(["Captured", "Timeline", "Changes", "Limitations"]);
  expect(await page.textOf(".bar")).toEqual(["a.json - Notes"]);
  expect((await page.textOf(".key li")).map((text) => text.split(" ")[1])).toEqual(["baseline", "saved", "exit"]);
  expect(await page.textOf("mark:visible")).toEqual(["Birch", "Maple"]);
  expect(await page.getByText("Music/b.txt").isVisible()).toBe(false);
  await page.getByText("The application's own state").click();
  await page.getByText(".config/notes/rc").click();
  expect(await page.textOf("mark:visible")).toEqual(["Birch", "Maple", "1", "2"]);
});

test("a change of spelling is folded, and content that was not retained is called unknown", async () => {
  const spelled = await open(await reported(editOf('<a n="1.000000" m="2"/>', '<a n="1" m="3"/>', "a.xml")));
  expect(await spelled.textOf("ins:visible")).toEqual(['"3"']);
  expect(await spelled.textOf(".files details details summary")).toEqual(["1 change of spelling or bookkeeping"]);

  const omitted = await open(await reported(editOf("a\n", { content: "b\n", omitted: "too_large" })));
  expect(await omitted.textOf("h1")).toEqual(["Captured, with gaps"]);
  expect((await omitted.textOf("#changes"))[0]).toContain("content unknown");
});

test("a broken witness names the stage first, and shows checks against stages, survivors and limitations", async () => {
  const page = await open(await reported(recordedWitness().folder));
  expect(await page.textOf("h1, h2")).toEqual(
    "Broken,Timeline,Before and after,Changes,Checks against stages,Stages,Audit,Limitations".split(","),
  );
  expect(await page.textOf(".problems li")).toEqual(["✕ broken wrong It passes with Maple Oak."]);
  expect(await page.textOf(".matrix tbody tr:nth-child(2) td")).toEqual(["fail", "pass", "pass"]);
  expect(await page.textOf(".matrix tfoot tr:last-child td")).toEqual(["✓ held", "✓ held", "✕ broken"]);
  expect(await page.textOf("#changes ins:visible, #stages ins:visible")).toEqual(["Room: Maple", "Room: Maple Oak"]);
  expect(await page.textOf("#audit li")).toEqual(["! too lenient Adding Maple passes. Maple"]);
  expect(await page.textOf("#limitations li")).toEqual(["Maple was not tried."]);
  expect(await page.locator("defs image").count()).toBe(2);
  expect(await page.locator("#screens svg").first().getAttribute("viewBox")).toBe("8 4 20 10");
});

test("it works by keyboard", async () => {
  const page = await open(await reported(recordedWitness().folder));
  const tabTo = async (selector: string) => {
    for (let presses = 0; (await page.locator(`${selector}:focus`).count()) === 0; presses++) {
      expect(presses).toBeLessThan(30);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo("#theme-auto");
  await page.keyboard.press("ArrowLeft");
  expect(await page.evaluate(() => getComputedStyle(document.body).colorScheme)).toBe("dark");

  await tabTo("#screens button");
  await page.keyboard.press("Enter");
  expect(await page.locator(":popover-open svg").getAttribute("viewBox")).toBe("0 0 64 40");
  await page.keyboard.press("Escape");
  expect(await page.locator(":popover-open").count()).toBe(0);

  await tabTo(".group summary");
  await page.keyboard.press("Enter");
  expect(await page.locator("#changes").getByText(".config/size").isVisible()).toBe(true);
  await tabTo('.matrix a[href="#stage-0"]');
  await page.keyboard.press("Enter");
  await page.locator("#stage-0 .findings").waitFor();
});

test.each(["light", "dark"])(
  "in %s, on a phone, all text has contrast and the page does not scroll sideways",
  async (colorScheme) => {
    const page = await open(await reported(recordedWitness().folder), {
      colorScheme,
      viewport: { width: 380, height: 700 },
    });
    const { lowest, ground, overflow } = await page.evaluate(() => {
      const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
      const luminance = (layers) => {
        for (const colour of layers) {
          canvas.fillStyle = colour;
          canvas.fillRect(0, 0, 1, 1);
        }
        const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map(
          (value) => ((value / 255 + 0.055) / 1.055) ** 2.4,
        );
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
      };
      const behind = (element) =>
        element ? [...behind(element.parentElement), getComputedStyle(element).backgroundColor] : [];
      const ratios = [...document.querySelectorAll("body *")].map((element) => {
        const pair = [luminance(behind(element)), luminance([getComputedStyle(element).color])];
        return element.closest("figure") ? 21 : Math.max(...pair) / Math.min(...pair);
      });
      const overflow = document.documentElement.scrollWidth - innerWidth;
      return { lowest: Math.min(...ratios), ground: luminance(behind(document.body)), overflow };
    });
    expect(lowest).toBeGreaterThan(4.5);
    expect(ground > 0.5).toBe(colorScheme === "light");
    expect(overflow).toBeLessThanOrEqual(0);
  },
);

test("content, names and titles stay text", async () => {
  const name = `${MARKUP.replaceAll("/", "")}.txt`;
  const capture = editOf("a\n", `a\n${MARKUP}\u202e\x1b\n`, name, { titles: [MARKUP], application: { name: MARKUP } });
  const pages = [await open(await reported(capture)), await open(await reported(recordedWitness(MARKUP).folder))];
  for (const page of pages) {
    expect(await page.locator("img, script, [onerror]").count()).toBe(0);
    expect(await page.title()).toContain(MARKUP);
  }
  expect(await pages[0].textOf("#changes code, ins, .bar")).toEqual([MARKUP, name, `${MARKUP}\\u202e\\u001b`]);
  expect(await pages[1].textOf("blockquote")).toEqual([`Book ${MARKUP}.`]);
  expect(await pages[1].locator(".matrix tbody td").nth(1).getAttribute("title")).toBe(`Found ${MARKUP}`);
});

test("of 10,000 changes all are in the page, and few are drawn until they are asked for", async () => {
  const values = (offset: number) =>
    JSON.stringify(Object.fromEntries(Array.from({ length: 10_000 }, (_, at) => [`k${at}`, at + offset])));
  const page = await open(await reported(editOf(values(0), values(20_000), "a.json")));
  const count = () =>
    page.evaluate(() => {
      const rows = [...document.querySelectorAll(".diff tr")];
      return [rows.length, rows.filter((row) => !row.closest("details:not([open])")).length];
    });
  expect(await count()).toEqual([10_000, 25]);
  await page.locator(".more > details > summary").click();
  await page.locator(".more details details summary").last().click();
  expect(await count()).toEqual([10_000, 500]);
  expect(await page.locator("ins").last().innerText()).toBe("29999");
});

test("a folder of builds, though moved, gets an index that leads to each page", async () => {
  const parent = join(scratchFolder(), "out");
  recordedBuild(parent, "a #1?");
  recordedBuild(parent, "zim", { code: "script_failed", message: "solve.sh exited with 7.", remediation: "Mend it." });
  renameSync(parent, `${parent}-moved`);
  const page = await open(await reported(`${parent}-moved`));
  expect(await page.textOf("h1, h3 a")).toEqual(["0 of 2 builds proven", "zim", "a #1?"]);

  await page.getByRole("link", { name: "zim" }).click();
  await page.getByRole("heading", { name: "Stopped by an error" }).waitFor();
  expect((await page.textOf(".problems"))[0]).toContain("capture solve.sh exited with 7. Mend it.");
  await page.goBack();
  await page.getByRole("link", { name: "a #1?" }).click();
  await page.getByRole("heading", { name: "Broken" }).waitFor();
  expect((await page.textOf("#changes"))[0]).toContain("They are unknown.");
});
