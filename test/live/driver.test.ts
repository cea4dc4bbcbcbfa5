import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { desktopAccessOf } from "../../src/driver/desktop-access";
import { Driver } from "../../src/driver/driver";
import { ActionLog } from "../../src/driver/log/action-log";
import { type DrivenDesktop, element } from "../support/driven-desktop";
import { SUITES, type Suite, Trial } from "../support/driver-cases";
import { PITFALL_SUITES } from "../support/driver-pitfalls";
import { scratchFolder } from "../support/scratch";

const PASSWORD = {
  async "keeps a password out of the tree and the log"(t: Trial) {
    const path = join(scratchFolder(), "log");
    using logging = new Driver(desktopAccessOf(t.desktop.env), { listeners: [new ActionLog(path)] });
    const answers = [
      await logging.perform("typeText", { app: t.app, target: element("textbox", "Name"), text: "\thunter" }),
      await logging.perform("typeText", { app: t.app, text: "ü2" }),
    ];
    await t.formSays("secret", Buffer.from("hunterü2").toString("hex"));
    expect(answers[1].result.freshState.snapshot.treeText).toContain("[redacted]");
    expect(answers[1].result.freshState.snapshot.treeText + readFileSync(path, "utf8")).not.toMatch(/hunter|ü2|●●|••/);
  },
};

/** Cases that cannot be repeated in one running application. */
const ONCE: Record<string, Suite["cases"]> = {
  "GTK 4 form": PASSWORD,
  "Qt form": PASSWORD,
  Chromium: PASSWORD,
  "GNOME Text Editor": {
    async "saves under a new name through a popover and a dialog"(t) {
      await t.prove("setValue", { target: element("text"), value: "Set é" });
      await t.do("click", { target: element("button", "Menu") });
      await t.do("click", { target: element("menu item", "Save As") });
      await t.do("waitFor", { window: { title: "Save As" }, name: "Cancel" });
      await t.prove("setValue", { target: element("text", "Name"), value: "other.txt" });
      await t.do("click", { target: element("button", "Save") });
      await t.fileHolds("other.txt", "Set é\n");
    },
  },
  "LibreOffice Calc": {
    async "lists the cells on show out of two thousand million, sets one, and answers a dialog"(t) {
      const { snapshot } = await t.do("getAppState");
      expect(snapshot).toMatchObject({ truncated: true, truncationReasons: ["children_limit"] });
      expect(snapshot.treeText).toMatch(/table cell D6, Value: 115.5[\s\S]*\[cut: /);
      await t.prove("setValue", { target: element("cell", "B2"), value: "15" });
      await t.do("click", { target: element("menu", "Sheet") });
      await t.do("click", { target: element("menu item", "Rename Sheet") });
      await t.do("waitFor", { window: { title: "Rename Sheet" }, role: "text" });
      await t.prove("typeText", { text: "Größen" });
      await t.do("click", { target: element("button", "OK") });
      await t.do("waitFor", { window: { title: "Rename Sheet" }, gone: true });
      await t.do("click", { target: element("push button", "Save") });
      await t.judge(
        () => t.savedSheet(),
        (xml) => /table:name="Größen".*office:value="117"/s.test(xml),
      );
      await t.prove("scroll", { target: element("table"), direction: "down" });
      await t.do("waitFor", { name: "A50" });
    },
  },
};

for (const [name, { app, start, cases }] of Object.entries({ ...SUITES, ...PITFALL_SUITES })) {
  describe(name, () => {
    let desktop: DrivenDesktop;
    beforeAll(async () => {
      desktop = await start();
    }, 120_000);
    afterAll(() => desktop?.stop());

    for (const [title, run] of Object.entries({ ...cases, ...ONCE[name] }))
      test(title, () => run(new Trial(desktop, app, 0)));
  });
}
