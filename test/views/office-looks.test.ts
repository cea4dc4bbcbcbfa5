import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { shifted } from "../../src/views/formats/office/formulas";
import { sectionsOf, shownFormat } from "../../src/views/formats/office/number-formats";
import { resolvedDocument } from "../../src/views/formats/office/resolved-view";
import { listZip, unzipMember } from "../../src/views/formats/unpack";
import { Allowance } from "../../src/views/limits";
import { bytesOf, layOut } from "../checks/support";
import { outline, resolvedDifferences } from "../support/office";
import { FIXTURES } from "../support/rea";
import { read } from "./support";

const resolved = (office) => resolvedDocument(read(bytesOf({ office })));
const differences = (one, other) => resolvedDifferences("f", layOut({ f: one }).home, layOut({ f: other }).home);
const areSame = (one, other) => differences({ office: one }, { office: other }).length === 0;

const cells = (inside, after = "") => ({ xlsx: `<sheetData><row r="1">${inside}</row></sheetData>${after}` });
const cellsOf = (office) => resolved(office).view.document.root.children[0].children[1].children.map(outline).join(" ");
const paragraph = (text, properties = "", run = "") =>
  `<w:p><w:pPr>${properties}</w:pPr><w:r><w:rPr>${run}</w:rPr><w:t>${text}</w:t></w:r></w:p>`;
const BREAK = '<w:p><w:r><w:br w:type="page"/></w:r></w:p>';
const normal = (run) => `<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:rPr>${run}</w:rPr></w:style>`;
const box = (x, y = 0, text = "a") =>
  `<p:sp><p:spPr><a:xfrm><a:off x="${x}" y="${y}"/><a:ext cx="900000" cy="900000"/></a:xfrm></p:spPr><p:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp>`;
const drawn = (kind, x) => `<draw:${kind} svg:x="${x}" svg:y="1cm" svg:width="2cm" svg:height="2cm"/>`;
const page = (...shapes) => ({ odp: `<draw:page>${shapes.join("")}</draw:page>` });
const textStyle = (name, family, properties) =>
  `<style:style style:name="${name}" style:family="${family}"><style:text-properties ${properties}/></style:style>`;
const odt = (properties, named = "") => ({
  odt: '<text:p text:style-name="Standard"><text:span text:style-name="T">a</text:span></text:p>',
  automatic: textStyle("T", "text", properties),
  named: textStyle("Standard", "paragraph", named),
});
const rule = (sqref, formula, priority = 1) =>
  `<conditionalFormatting sqref="${sqref}"><cfRule type="expression" priority="${priority}"><formula>${formula}</formula></cfRule></conditionalFormatting>`;
const bookmarked = (name) => ({
  docx: `<w:p><w:bookmarkStart w:name="${name}"/><w:hyperlink w:anchor="${name}"/></w:p>`,
});

describe("cells", () => {
  test("a shared formula is spelled out for each cell", () =>
    expect(
      cellsOf(
        cells(
          '<c r="B1"><f t="shared" si="0" ref="B1:C1">A1*$A$2&amp;"A1"</f></c><c r="C1"><f t="shared" si="0"/></c>',
        ),
      ),
    ).toBe('cell[formula==A#*$A$2&"A1" r=B] cell[formula==B#*$A$2&"A1" r=C]'));

  test.each([
    ["SUM(A:A,1:2)+LOG10(A1)", "SUM(B:B,3:4)+LOG10(B3)"],
    ["'Q1 A1'!A$1+Q1!$A1+Tab1[A1]", "'Q1 A1'!B$1+Q1!$A3+Tab1[A1]"],
    ["1E5+XFD1", "1E5+A3"],
  ])("%s, copied one column right and two rows down, is %s", (formula, copy) =>
    expect(shifted(formula, 1, 2)).toBe(copy),
  );

  test("escapes are undone, readings left out, and truth values, errors, dates and arrays told apart", () =>
    expect(
      cellsOf({
        ...cells(
          '<c t="s"><v>0</v></c><c t="b"><v>1</v></c><c t="e"><v>#N/A</v></c><c t="d"><v>2024-01-02T12:00:00</v></c><c><f t="array" ref="E1:E2">A1:A2</f></c>',
        ),
        strings: "<si><t>a_x000D_b_x005F_x0041_</t><rPh><t>x</t></rPh><phoneticPr/></si>",
      }),
    ).toBe(
      'cell[r=A]("a\\rb_x0041_") cell[r=B value=true] cell[error=true r=C]("#N/A") cell[r=D value=45293.5] cell[array=E1:E2 formula==A#:A2 r=E]',
    ));

  test.each([
    ['"$"#,##0.00', "5", "($#,##0.00)"],
    ["[$$-409]#,##0.00;[RED]\\-[$$-409]#,##0.00", "5", "($#,##0.00)"],
    ["[$$-409]#,##0.00;[RED]\\-[$$-409]#,##0.00", "-5", "(;[red]-$#,##0.00)"],
    ["0.0;\\-0.0", "-5", "(0.0)"],
    ["0;0;", "0", "()"],
    ["YYYY\\-MM\\-DD;@", "5", "(yyyy-mm-dd)"],
    ["[$-407]mmmm", "5", "([$-407]mmmm)"],
    ['0"%"', "5", "(0\\%)"],
    ["GENERAL", "5", undefined],
  ])("the format %s shows %s as %s", (code, value, shown) =>
    expect(shownFormat(sectionsOf(code), value, false)).toBe(shown),
  );
});

describe("one look", () =>
  test.each([
    ["a nudge across a round number", { pptx: box(359_000) }, { pptx: box(361_000) }],
    ["a nudge away from zero", { pptx: box(0) }, { pptx: box(1800) }],
    ["a length in another unit", page(drawn("rect", "2.54cm")), page(drawn("rect", "1in"))],
    ["shapes apart, in either order", { pptx: box(0) + box(2e6, 0, "b") }, { pptx: box(2e6, 0, "b") + box(0) }],
    ["a formula with and without its result", cells("<c><f>A2*B2</f><v>6</v></c>"), cells("<c><f>b2 * a2</f></c>")],
    ["the clock, read twice", cells("<c><f>NOW()</f><v>6</v></c>"), cells("<c><f>NOW()</f><v>7</v></c>")],
    [
      "a rule made in two halves",
      cells("", rule("B2:B5", "A2&gt;C2")),
      cells("", rule("B4:B5", "A4&gt;C4") + rule("B2:B3", "A2&gt;C2", 2)),
    ],
    ["the case of a colour", odt('fo:color="#AA00FF"'), odt('fo:color="#aa00ff"')],
    ["a font with a fallback", odt(`fo:font-family="'Noto Sans', serif"`), odt('style:font-name="Noto Sans"')],
    ["a style and the same set directly", odt('fo:font-weight="bold"'), odt("", 'fo:font-weight="bold"')],
    ["a font for a script that is not used", odt('style:font-name-asian="Song"'), odt("")],
    [
      "two kinds of page break",
      { docx: paragraph("a") + BREAK + paragraph("b") },
      { docx: paragraph("a") + paragraph("b", "<w:pageBreakBefore/>") },
    ],
    ["the made-up names of bookmarks", bookmarked("_Toc123"), bookmarked("__RefHeading___Toc9_77")],
    [
      "where Excel saved it",
      { xlsx: "" },
      {
        xlsx: "",
        entries: {
          "d/main.xml":
            '<workbook><mc:AlternateContent><mc:Choice><x:absPath url="D:"/></mc:Choice></mc:AlternateContent><xr:revisionPtr documentId="8"/><sheets><sheet name="S" r:id="one"/></sheets></workbook>',
        },
      },
    ],
  ])("%s", (_, one, other) => expect(differences({ office: one }, { office: other })).toEqual([])));

describe("two looks", () =>
  test.each([
    ["a step of an arrow key", { pptx: box(360_000) }, { pptx: box(396_000) }],
    [
      "shapes that overlap, in either order",
      page(drawn("rect", "1cm"), drawn("ellipse", "2cm")),
      page(drawn("ellipse", "2cm"), drawn("rect", "1cm")),
    ],
    ["half a point of type", odt('fo:font-size="10pt"'), odt('fo:font-size="10.5pt"')],
    ["two results of one formula", cells("<c><f>A2</f><v>6</v></c>"), cells("<c><f>A2</f><v>7</v></c>")],
    ["a formula and its result", cells("<c><f>A2</f><v>6</v></c>"), cells("<c><v>6</v></c>")],
    ["a difference turned round", cells("<c><f>A2-B2</f></c>"), cells("<c><f>B2-A2</f></c>")],
    [
      "which of two rules wins",
      cells("", rule("A1:A3", "B1") + rule("A2:A4", "C1", 2)),
      cells("", rule("A1:A3", "B1", 2) + rule("A2:A4", "C1")),
    ],
    ["a hidden column past the last cell", cells(""), cells("", '<cols><col min="9" max="9" hidden="1"/></cols>')],
    ["a high empty row", { xlsx: "" }, { xlsx: '<sheetData><row r="9" ht="90" customHeight="1"/></sheetData>' }],
    [
      "a text struck through by its style",
      { docx: paragraph("a"), styles: normal("") },
      { docx: paragraph("a"), styles: normal("<w:strike/>") },
    ],
    ["the same in OpenDocument", odt(""), odt("", 'style:text-line-through-style="solid"')],
    [
      "the font of a script that is used",
      { docx: paragraph("港") },
      { docx: paragraph("港", "", '<w:rFonts w:eastAsia="Song"/>') },
    ],
    [
      "one page break and two",
      { docx: paragraph("a") + BREAK + paragraph("b") },
      { docx: paragraph("a") + BREAK + BREAK + paragraph("b") },
    ],
    [
      "a new style that nothing has yet",
      { docx: "" },
      { docx: "", styles: '<w:style w:type="paragraph" w:customStyle="1" w:styleId="Aside"/>' },
    ],
  ])("%s", (_, one, other) => expect(areSame(one, other)).toBe(false)));

describe("what cannot be resolved is an error", () =>
  test.each([
    ["a sheet that is missing", { xlsx: "", links: { one: "worksheet gone.xml" } }, "d/gone.xml is missing"],
    ["a sheet that is not listed", { xlsx: "", entries: { "d/_rels/main.xml.rels": {} } }, "leads to no part"],
    ["a damaged slide", { pptx: "<a>" }, "d/one.xml cannot be read"],
    ["a missing text", cells('<c t="s"><v>7</v></c>'), "a text that the workbook does not hold"],
    ["a missing shared formula", cells('<c><f t="shared" si="3"/></c>'), "shares a formula"],
    ["a missing footnote", { docx: '<w:p><w:r><w:footnoteReference w:id="2"/></w:r></w:p>' }, "footnote 2"],
    ["a missing main part", { docx: "", entries: { "d/main.xml": null } }, "d/main.xml is missing"],
    ["damaged styles", { odt: "", entries: { "styles.xml": "<a>" } }, "styles.xml cannot be read"],
    ["a missing chart", { odt: '<draw:object xlink:href="./Object 1"/>' }, "Object 1/content.xml is missing"],
  ])("%s", (_, office, cause) =>
    expect(resolved(office)).toMatchObject({
      view: null,
      error: { code: "malformed", message: expect.stringContaining(cause) },
    }),
  ));

/** The XML parts of a file that an application saved. */
function partsOf(name: string): Record<string, string> {
  const bytes = readFileSync(join(FIXTURES, name));
  const members = listZip(bytes, new Allowance()).filter((member) => /\.(?:xml|rels)$/.test(member.name));
  return Object.fromEntries(members.map((member) => [member.name, unzipMember(bytes, member).toString()]));
}

const mapped = (parts, change) => Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, change(text)]));
const SAVED = ["stock.xlsx", "yard.docx", "regatta.pptx", "stock.ods", "yard.odt", "regatta.odp"].map(
  (name) => `office/seeds/${name}`,
);

describe.each(SAVED)("%s", (name) => {
  const parts = partsOf(name);
  const viewOf = (zip) => resolvedDocument(read(bytesOf({ zip }))).view.document;

  test("reads the same with other prefixes, and with Strict's namespaces", () => {
    const renamed = mapped(parts, (text) =>
      text
        .replace(/(?<=<|<\/| |xmlns:)(r|a|w|text|draw|table|presentation)(?=:[A-Za-z]|="(?:http|urn))/g, "my$1")
        .replace(/schemas\.openxmlformats\.org\/(officeDocument|[a-z]+ml)\/2006/g, "purl.oclc.org/ooxml/$1"),
    );
    expect(renamed).not.toEqual(parts);
    expect(viewOf(renamed)).toEqual(viewOf(parts));
  });

  test("however it is mangled, resolves or is refused, and equals itself", () => {
    let state = Bun.hash.crc32(name);
    const below = (bound: number): number => {
      state = (Math.imul(state, 1_103_515_245) + 12_345) >>> 0;
      return (state >>> 8) % bound;
    };
    const ODD = ["", "-1", "0", "1e999", "999999999", "__proto__", "constructor", "../..", "A1:", "%", "["];
    const small = Object.fromEntries(
      Object.entries(parts).filter(([part]) => !/Effects|slideLayout(?:[3-689]|1[01])/.test(part)),
    );
    if (small["word/styles.xml"])
      small["word/styles.xml"] = small["word/styles.xml"].replace(/<w:style w:type="table".*?<\/w:style>/gs, "");
    for (let round = 0; round < Number(process.env.MANGLINGS ?? 6); round++) {
      const rate = 5 + below(200);
      const zip = mapped(small, (text) =>
        text.replace(
          /(?<!xmlns[:\w]*|version|encoding|standalone|Id|Type|Target|:id)="[^"]*"|<[\w:-]+(?: [^<>]*)?\/>/g,
          (found) => {
            if (below(rate) > 0 || found.startsWith("<Rel")) return found;
            return found[0] === "<" ? found.repeat(2 * below(2)) : `="${ODD[below(ODD.length)]}"`;
          },
        ),
      );
      const [one, other] = [0, 1].map(() => resolvedDocument(read(bytesOf({ zip }))));
      expect(one.error?.code ?? "none").toMatch(/^(?:none|malformed|limit_exceeded)$/);
      expect(other.view).toEqual(one.view);
    }
  });
});

test("an OpenDocument sheet shows that its zeros are hidden", () => {
  const showing = (zeros) => ({
    ods: '<table:table table:name="S"/>',
    entries: {
      "settings.xml": `<d><settings><s name="ooo:configuration-settings"><i name="ShowZeroValues">${zeros}</i></s></settings></d>`,
    },
  });
  const shown = (zeros) => resolved(showing(zeros)).view.document.root.children[0].attributes.showZeros;
  expect([shown(true), shown(false)]).toEqual([undefined, "false"]);
});
