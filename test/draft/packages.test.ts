import { test } from "bun:test";
import { strToU8, zipSync } from "fflate";
import { bytesOf } from "../checks/support";
import { type Case, expectFair } from "../support/drafting";

// Office files say much by reference. Here equal references stand for different things, and the other way round.

const zipped = (entries: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(entries).map(([name, text]) => [name, strToU8(text)])));

/** `styles` are automatic styles, each by its name and its properties. */
const opendocument = (kind: string, body: string, styles: Record<string, string> = {}) =>
  zipped({
    "content.xml": `<office:document-content><office:automatic-styles>${Object.entries(styles)
      .map(([name, properties]) => `<style:style style:name="${name}">${properties}</style:style>`)
      .join(
        "",
      )}</office:automatic-styles><office:body><office:${kind}>${body}</office:${kind}></office:body></office:document-content>`,
  });
const aligned = (side: string) => `<style:paragraph-properties fo:text-align="${side}"/>`;
const lettered = (properties: string) => `<style:text-properties ${properties}/>`;
const [BOLD, ITALIC] = [lettered('fo:font-weight="bold"'), lettered('fo:font-style="italic"')];
const paragraph = (text: string, style = "Standard") => `<text:p text:style-name="${style}">${text}</text:p>`;
const span = (text: string, style: string) => `<text:span text:style-name="${style}">${text}</text:span>`;
const letter = (title: string, sentence = paragraph("We meet in May."), styles = {}) =>
  opendocument("text", title + sentence + paragraph("Bring gloves."), styles);

const page = (title: string, body: string) =>
  `<draw:page><draw:frame presentation:class="title">${paragraph(title)}</draw:frame><draw:frame presentation:class="outline">${paragraph(body)}</draw:frame></draw:page>`;
const slides = (...pages: string[]) => opendocument("presentation", pages.join(""));
const [BUDGET, TEAM] = [page("Budget", "Timber is dear"), page("Team", "Four joiners")];

type Cell = string | number | { formula: string; value: number; style?: number } | { bold: string };
const relationship = (id: string, type: string, target: string) =>
  `<Relationship Id="${id}" Type="http://schemas.example/${type}" Target="${target}"/>`;

/** Strings are numbered as they first appear, so one new text renumbers the rest. */
function workbook(...rows: Cell[][]) {
  const strings: string[] = [];
  const indexOf = (text: string) => (strings.includes(text) ? strings.indexOf(text) : strings.push(text) - 1);
  const cell = (content: Cell, address: string) => {
    if (typeof content === "number") return `<c r="${address}"><v>${content}</v></c>`;
    if (typeof content === "string") return content && `<c r="${address}" t="s"><v>${indexOf(content)}</v></c>`;
    if ("bold" in content) return `<c r="${address}" s="1" t="s"><v>${indexOf(content.bold)}</v></c>`;
    return `<c r="${address}" s="${content.style ?? 0}"><f>${content.formula}</f><v>${content.value}</v></c>`;
  };
  const data = rows.map(
    (cells, at) =>
      `<row r="${at + 1}">${cells.map((each, column) => cell(each, `${"ABCD"[column]}${at + 1}`)).join("")}</row>`,
  );
  return zipped({
    "_rels/.rels": `<Relationships>${relationship("a", "officeDocument", "xl/workbook.xml")}</Relationships>`,
    "xl/workbook.xml": '<workbook><sheets><sheet name="Orders" r:id="a"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": `<Relationships>${relationship("a", "worksheet", "sheet1.xml")}${relationship("b", "sharedStrings", "strings.xml")}${relationship("c", "styles", "styles.xml")}</Relationships>`,
    "xl/sheet1.xml": `<worksheet><sheetData>${data.join("")}</sheetData></worksheet>`,
    "xl/strings.xml": `<sst>${strings.map((text) => `<si><t>${text}</t></si>`).join("")}</sst>`,
    "xl/styles.xml":
      '<styleSheet><fonts><font/><font><b/></font></fonts><cellXfs><xf fontId="0"/><xf fontId="1"/></cellXfs></styleSheet>',
  });
}
const [HEAD, BOLTS, NUTS, CLAMPS] = [
  ["Item", "Supplier", "Count"],
  ["Bolts", "Altmann", 20],
  ["Nuts", "Norvik", 5],
  ["Clamps", "Altmann", 7],
];
const orders = (...more: Cell[][]) => workbook(HEAD, BOLTS, NUTS, CLAMPS, ...more);
const bold = (text: string) => ({ bold: text });

const CASES: Record<string, Case> = {
  "a paragraph's style counts by what it says, and not by its name": {
    prompt: "Centre the title.",
    file: "letter.odt",
    seed: letter(paragraph("Notice")),
    end: letter(paragraph("Notice", "P1"), undefined, { P1: aligned("center") }),
    right: [letter(paragraph("Notice", "P7"), undefined, { P7: aligned("center") + lettered('officeooo:rsid="1f"') })],
    wrong: [
      letter(paragraph("Notice", "P1"), undefined, { P1: aligned("end") }),
      letter(paragraph("Notice", "P1"), paragraph("We meet in May.", "P1"), { P1: aligned("center") }),
    ],
  },
  "so does that of a stretch of text": {
    prompt: 'Put "in May" in italics.',
    file: "letter.odt",
    seed: letter(""),
    end: letter("", paragraph(`We meet ${span("in May", "T1")}.`), { T1: ITALIC }),
    right: [letter("", paragraph(`We meet${span(" in", "T2")} ${span("May", "T3")}.`), { T2: ITALIC, T3: ITALIC })],
    wrong: [
      letter("", paragraph(`We meet ${span("in May", "T1")}.`), { T1: BOLD }),
      letter("", paragraph(`We ${span("meet in May", "T1")}.`), { T1: ITALIC }),
    ],
  },
  "a reworded paragraph keeps its style": {
    prompt: 'Change "May" to "June".',
    file: "letter.odt",
    seed: letter(""),
    end: letter("", paragraph("We meet in June.")),
    wrong: [letter("", paragraph("We meet in June.", "Heading"))],
  },
  "a new slide has each text in its own place": {
    prompt: 'Add a slide after Budget with the title "Risks" and the bullet "Late timber".',
    file: "talk.odp",
    seed: slides(BUDGET, TEAM),
    end: slides(BUDGET, page("Risks", "Late timber"), TEAM),
    wrong: [
      slides(BUDGET, page("Late timber", "Risks"), TEAM),
      slides(BUDGET, TEAM, page("Risks", "Late timber")),
      slides(BUDGET, page("Risks", "Late timber"), page("Team", "Five joiners")),
    ],
  },
  "a cell's text counts, and not its index": {
    prompt: "Change the supplier of Bolts to Kessler.",
    file: "orders.xlsx",
    seed: orders(),
    end: workbook(HEAD, ["Bolts", "Kessler", 20], NUTS, CLAMPS),
    wrong: [
      workbook(HEAD, BOLTS, NUTS, ["Clamps", "Kessler", 7]),
      workbook(HEAD, ["Bolts", "Kessler", 20], NUTS, ["Clamps", "Kessler", 7]),
    ],
  },
  "formatted cells are those that were asked for, and no others": {
    prompt: "Make the header row bold.",
    file: "orders.xlsx",
    seed: orders(),
    end: workbook(HEAD.map(bold), BOLTS, NUTS, CLAMPS),
    wrong: [
      workbook([bold("Item"), bold("Supplier"), "Count"], BOLTS, NUTS, CLAMPS),
      workbook(HEAD.map(bold), [bold("Bolts"), "Altmann", 20], NUTS, CLAMPS),
    ],
  },
  "the formatting of a formula's cell is no result of the formula": {
    prompt: "Make the header row and the total bold.",
    file: "orders.xlsx",
    seed: workbook(HEAD, BOLTS, ["", "", { formula: "C2", value: 20 }]),
    end: workbook(HEAD.map(bold), BOLTS, ["", "", { formula: "C2", value: 20, style: 1 }]),
    wrong: [workbook(HEAD.map(bold), BOLTS, ["", "", { formula: "C2", value: 20 }])],
  },
  "sorted rows keep their cells": {
    prompt: "Sort the orders by count.",
    file: "orders.xlsx",
    seed: orders(),
    end: workbook(HEAD, NUTS, CLAMPS, BOLTS),
    wrong: [workbook(HEAD, BOLTS, CLAMPS, NUTS), workbook(HEAD, NUTS, CLAMPS, ["Bolts", "Norvik", 20])],
  },
  "any formula with the right result passes, in the right cell": {
    prompt: "Put a formula in C5 that sums the counts.",
    file: "orders.xlsx",
    seed: orders(),
    end: orders(["", "", { formula: "SUM(C2:C4)", value: 32 }]),
    right: [orders(["", "", { formula: "C4+C2+C3", value: 32 }])],
    wrong: [
      orders(["", "", 32]),
      orders(["", "", { formula: "SUM(C2:C3)", value: 25 }]),
      orders(["", { formula: "SUM(C2:C4)", value: 32 }]),
      orders([], ["", "", { formula: "SUM(C2:C4)", value: 32 }]),
    ],
  },
  "members of a plain archive come and go whole": {
    prompt: "Take the codes out of the archive, and rename notes.txt in it to README.txt.",
    file: "handover.zip",
    seed: zipped({ "codes.txt": "1234", "notes.txt": "Open at ten", "map.txt": "North" }),
    end: zipped({ "README.txt": "Open at ten", "map.txt": "North" }),
    right: [zipped({ "map.txt": "North", "README.txt": "Open at ten" })],
    wrong: [
      zipped({ "codes.txt": "1234", "README.txt": "Open at ten", "map.txt": "North" }),
      zipped({ "notes.txt": "Open at ten", "README.txt": "Open at ten", "map.txt": "North" }),
      zipped({ "README.txt": "Open at ten\nor so", "map.txt": "North" }),
      zipped({ "README.txt": "Open at ten" }),
    ],
  },
  "a new archive holds its members and no more": {
    prompt: "Pack other.txt as send.zip.",
    file: "send.zip",
    seed: null,
    end: zipped({ "other.txt": "keep me\n" }),
    wrong: [zipped({ "other.txt": "" }), zipped({ "other.txt": "keep me\n", "more.txt": "x" })],
  },
};

test.each(Object.entries(CASES))("%s", (_, each) => expectFair(each));

test("a chart keeps its size although the rows under it were fitted anew", () => {
  const sheet = (drawing: string) =>
    bytesOf({
      office: {
        xlsx: '<sheetData><row><c><v>1</v></c></row></sheetData><drawing r:id="d"/>',
        entries: { "d/_rels/one.xml.rels": { d: "drawing shapes.xml" }, "d/shapes.xml": `<wsDr>${drawing}</wsDr>` },
      },
    });
  const chart = (lastRow: number, height: number) =>
    sheet(`<twoCellAnchor><from><col>4</col></from><to><col>11</col><row>${lastRow}</row></to>
      <graphicFrame><xfrm><off x="9" y="9"/><ext cx="5000000" cy="${height}"/></xfrm><graphic>Sales</graphic></graphicFrame>
    </twoCellAnchor>`);
  expectFair({
    prompt: "Add a chart.",
    file: "a.xlsx",
    seed: sheet(""),
    end: chart(17, 3_000_000),
    right: [chart(18, 3_000_000), chart(17, 0)],
    wrong: [chart(22, 4_000_000), chart(17, 4_000_000), chart(22, 0)],
  });
});
