import { expect, test } from "bun:test";
import { join } from "node:path";
import { mustRun } from "../support/apt-root";
import { rea } from "../support/rea";
import { scratchFolder } from "../support/scratch";

const viewed = async (path: string) => (await rea(["view", path, "--full"])).json;

test("the tables and the page that LibreOffice saves hold the cells that it was given", async () => {
  const folder = scratchFolder({ "stock.csv": 'Item,Note,Count\nZoë,"a;b, ""c""",4\nNut,,12\n' });
  const saved = async (name: string, filter: string) => {
    const words = ["--headless", "--infilter=CSV:44,34,76", "--convert-to", filter, "--outdir", join(folder, name)];
    await mustRun(["soffice", `-env:UserInstallation=file://${folder}/profile`, ...words, join(folder, "stock.csv")]);
    return viewed(join(folder, name, `stock.${filter.replace(/:.*/, "")}`));
  };
  const rows = [
    { A: "Item", B: "Note", C: "Count" },
    { A: "Zoë", B: 'a;b, "c"', C: "4" },
    { A: "Nut", C: "12" },
  ];
  // The options are the separator, the quote, the character set (1 is Windows-1252), and last whether all text is quoted.
  const filter = "csv:Text - txt - csv (StarCalc)";
  expect((await saved("semicolons", `${filter}:59,34,1,1,,0,true`)).view).toEqual({ separator: ";", rows });
  expect((await saved("tabs", `${filter}:9,34,65535`)).view).toEqual({ separator: "\t", rows });

  const page = await saved("page", "html");
  const textOf = (node) => (typeof node === "string" ? node : node.children.map(textOf).join(""));
  const cellsIn = (node) => (node.name === "td" ? [textOf(node)] : (node.children ?? []).flatMap(cellsIn));
  expect([page.format, cellsIn(page.view.root)]).toEqual(["html", rows.flatMap(({ A, B = "", C }) => [A, B, C])]);
});

test("the preferences that Firefox writes have the values that it was given", async () => {
  const given = { "rea.text": 'a "b" \\ é\n);//', "rea.number": -2147483648, "rea.switch": false };
  const statements = Object.entries(given).map((pair) => `user_pref(${pair.map((each) => JSON.stringify(each))});\n`);
  const profile = scratchFolder({ "user.js": statements.join("") });
  // Without a network of its own, Firefox would look for its maker's servers.
  const offline = ["bwrap", "--dev-bind", "/", "/", "--unshare-user", "--unshare-net"];
  await mustRun([
    ...offline,
    "firefox-esr",
    "--headless",
    "--profile",
    profile,
    "--screenshot",
    join(profile, "a.png"),
    "about:blank",
  ]);
  expect(await viewed(join(profile, "prefs.js"))).toMatchObject({ format: "prefs", view: given });
});
