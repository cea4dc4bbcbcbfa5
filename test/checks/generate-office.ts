// Seeded office packages for property tests: mostly well-formed, with references that dangle, loop and collide.
import type { Dice } from "./generate";

const TEXTS = ["a", "b c", " ", " d ", "  ", "1.0", "😀".repeat(9), "é\u00a0", "\n", "long ".repeat(20)];
const NAMES = ["A", "B", "C", "", "Standard", "Normal", "__proto__", "constructor", "page1", "_GoBack", "Shape 1"];
const COUNTS = ["0", "1", "1", "2", "3", "x", "", "٣", "-1", "1234567890"];
const VALUES = [
  "bold",
  "none",
  "0",
  "0.0cm",
  "start",
  "end",
  "l",
  "left",
  "true",
  "on",
  "off",
  "1",
  "",
  "#ff0000",
  "0\n",
];
const FORMULAS = ["of:=SUM([.A1:.B2])", "A1+$B$2&&quot;[.A1]&quot;", "LOG10(A2)+[$S.A3]", "", "AA01[[", "&quot;A1"];
const SWITCHES = ["true", "false", "1"];
const IDS = ["one", "chart", "notes", "picture", "web", "gone", "main"];

/** For each tag: its attributes with their values, and its children. `#` is text. */
const INLINE =
  "# # # text:span text:span text:a text:s text:tab text:line-break text:date draw:frame text:soft-page-break";
const BLOCKS = "text:p text:p text:h text:list table:table draw:frame draw:page table:database-range";
const STYLED = { "text:style-name": NAMES, "draw:style-name": NAMES, "xml:id": NAMES };
const LOOKS = Object.fromEntries(
  ["fo:font-weight", "fo:text-align", "fo:border", "fo:language", "x:__proto__", "x:1", "x:😀", "x:\uf900"].map(
    (key) => [key, VALUES],
  ),
);
const COLUMNS = { "table:number-columns-repeated": [...COUNTS, "300"], "table:style-name": NAMES };
const STYLE = {
  "style:name": NAMES,
  "style:family": ["paragraph", "text", "table-cell"],
  "style:parent-style-name": NAMES,
};
const REFERS = { "r:id": IDS, "r:embed": IDS, id: COUNTS, name: NAMES };
const RUNS = "w:r w:r w:r w:pPr w:hyperlink w:bookmarkStart w:proofErr a:fld";
const VALUED = [{ "w:val": VALUES, "w:after": VALUES, "w:rsidR": VALUES }, ""];
const GRAMMAR = {
  "text:p": [STYLED, INLINE],
  "text:h": [STYLED, INLINE],
  "text:span": [STYLED, INLINE],
  "text:a": [{ "xlink:href": NAMES }, INLINE],
  "text:s": [{ "text:c": [...COUNTS, "70"] }, ""],
  "text:date": [{ "text:fixed": SWITCHES }, "#"],
  "text:list": [STYLED, BLOCKS],
  "draw:page": [
    { "draw:name": NAMES, "presentation:presentation-page-layout-name": ["AL1T0", ""] },
    "draw:frame presentation:notes",
  ],
  "presentation:notes": [{}, "draw:frame draw:page-thumbnail"],
  "draw:frame": [{ ...STYLED, "presentation:placeholder": SWITCHES }, "draw:text-box draw:image"],
  "draw:text-box": [{}, BLOCKS],
  "table:database-range": [
    { "table:name": ["__Anonymous", "A"], "table:display-filter-buttons": SWITCHES },
    "table:sort",
  ],
  "table:table": [
    { "table:name": NAMES },
    "table:table-column table:table-row table:table-row table:table-header-rows draw:frame",
  ],
  "table:table-header-rows": [{}, "table:table-row"],
  "table:table-column": [{ ...COLUMNS, "table:default-cell-style-name": NAMES }, ""],
  "table:table-row": [
    { "table:number-rows-repeated": COUNTS, "table:style-name": NAMES, "table:default-cell-style-name": NAMES },
    "table:table-cell",
  ],
  "table:table-cell": [
    { ...COLUMNS, "office:value": COUNTS, "office:string-value": TEXTS, "table:formula": FORMULAS },
    "text:p text:p draw:frame",
  ],
  "style:style": [
    { ...STYLE, "style:data-style-name": NAMES, "style:master-page-name": NAMES },
    "style:text-properties style:paragraph-properties style:table-row-properties",
  ],
  "style:text-properties": [LOOKS, ""],
  "style:paragraph-properties": [LOOKS, "number:number"],
  "style:table-row-properties": [{ "style:row-height": VALUES, "style:use-optimal-row-height": SWITCHES }, ""],
  "number:number-style": [{ "style:name": NAMES }, "number:number #"],
  "number:number": [{ ...LOOKS, "number:min-integer-digits": COUNTS }, ""],
  "text:list-style": [{ "style:name": NAMES }, "text:list-level-style-bullet"],
  "style:master-page": [{ "style:name": NAMES, "style:page-layout-name": NAMES }, BLOCKS],
  "w:p": [{}, RUNS],
  "w:hyperlink": [REFERS, RUNS],
  "w:bookmarkStart": [REFERS, ""],
  "a:fld": [{ type: NAMES }, "w:t"],
  "w:r": [{}, "w:rPr w:t w:t w:t w:tab w:br p:pic"],
  "w:t": [{}, "#"],
  "w:br": [{ "w:type": ["page", ""] }, ""],
  "w:rPr": [{}, "w:b w:b w:lang w:spacing __proto__ w:bookmarkStart"],
  "w:pPr": [{ algn: VALUES }, "w:pStyle w:jc w:spacing w:rPr w:sectPr"],
  "w:pStyle": [{ "w:val": NAMES }, ""],
  "w:basedOn": [{ "w:val": NAMES }, ""],
  "w:sectPr": [{}, "w:hyperlink w:spacing"],
  "w:style": [{ "w:styleId": NAMES, "w:type": ["paragraph"] }, "w:basedOn w:pPr w:rPr"],
  "p:pic": [REFERS, "p:nvSpPr p:txBody p:pic"],
  "p:nvSpPr": [{}, "p:cNvPr w:b a:avLst"],
  "p:cNvPr": [{ id: COUNTS, name: NAMES }, ""],
  "p:txBody": [{}, "w:p a:lstStyle"],
  ...Object.fromEntries(
    ["w:b", "w:jc", "w:spacing", "w:lang", "alignment", "sz", "patternFill"].map((tag) => [tag, VALUED]),
  ),
  cols: [{}, "col"],
  col: [{ min: COUNTS, max: COUNTS, width: COUNTS, hidden: SWITCHES }, ""],
  sheetData: [{}, "row"],
  row: [{ r: COUNTS, ht: COUNTS, customHeight: SWITCHES, hidden: SWITCHES }, "c"],
  c: [{ r: ["A1", "C2", "AB3", "a", "ZZZZ"], s: COUNTS, t: ["s", "s", "str", "inlineStr", "n"] }, "v v f is"],
  is: [{}, "w:t w:r"],
  si: [{}, "w:t w:r"],
  cfRule: [{ dxfId: COUNTS }, "cfRule f"],
  pane: [{ state: ["frozen", "split"], xSplit: COUNTS, ySplit: COUNTS }, ""],
  font: [{}, "w:b sz"],
  fill: [{}, "patternFill"],
  border: [{}, "w:b"],
  xf: [{ fontId: COUNTS, fillId: COUNTS, borderId: COUNTS, numFmtId: COUNTS }, "alignment"],
  numFmt: [{ numFmtId: COUNTS, formatCode: ["General", "0.0", ""] }, ""],
};
const TAGS = Object.keys(GRAMMAR);
const WORDS_OF = { v: COUNTS, f: FORMULAS };

/** One `shape` seed gives one package. `edits` then changes a share of its values. */
export function generateOfficeFile(shape: Dice, edits: Dice, share: number) {
  const value = (choices) => [shape.pick(choices), edits.pick(choices)][edits.chance(share) ? 1 : 0];
  const node = (tag, depth) => {
    if (tag === "#") return value(TEXTS);
    if (Object.hasOwn(WORDS_OF, tag)) return `<${tag}>${value(WORDS_OF[tag])}</${tag}>`;
    const [attributes, children] = Object.hasOwn(GRAMMAR, tag) ? GRAMMAR[tag] : [{}, ""];
    const written = Object.entries(attributes)
      .filter(([key]) => shape.chance(/:(?:name|family|styleId|type)$/.test(key) ? 0.9 : 0.45))
      .map(([key, choices]) => ` ${key}="${value(choices).replaceAll("\n", "&#10;")}"`);
    return `<${tag}${written.join("")}>${children === "" || depth > 5 ? "" : nodes(children, 3, depth + 1)}</${tag}>`;
  };
  const nodes = (tags, most = 5, depth = 0) =>
    shape.some(most, () => node(shape.pick(shape.chance(0.03) ? TAGS : tags.split(" ")), depth)).join("");
  const odf = () => {
    const styles = () => nodes("style:style style:style style:style number:number-style text:list-style", 9);
    return { automatic: styles(), named: styles(), layouts: styles(), masters: nodes("style:master-page", 1) };
  };
  const ooxml = (styles) => {
    const links = {
      chart: "chart ./x/../chart.xml",
      notes: "notesSlide /d/notes.xml",
      picture: "image p.bin",
      web: "hyperlink urn:web",
      gone: "image gone.bin",
      main: "slide main.xml",
    };
    const entries = {
      "d/chart.xml": `<chart>${nodes("p:pic w:p", 2)}</chart>`,
      "d/notes.xml": `<notes>${nodes("p:pic w:p", 2)}${shape.chance(0.1) ? "" : "</notes>"}`,
      "d/p.bin": value(TEXTS),
      "d/_rels/one.xml.rels": links,
      "d/_rels/chart.xml.rels": links,
    };
    return { styles, links, entries };
  };
  const tables = { fonts: "font", fills: "fill", borders: "border", cellXfs: "xf", numFmts: "numFmt", dxfs: "font" };
  const office = shape.pick([
    () => ({ odt: nodes(BLOCKS), ...odf() }),
    () => ({ ods: nodes("table:table table:table table:database-range"), ...odf() }),
    () => ({ docx: nodes("w:p w:p p:pic w:sectPr"), ...ooxml(nodes("w:style", 8)) }),
    () => ({ pptx: nodes("p:pic"), ...ooxml("") }),
    () => ({
      xlsx: `<sheetViews><sheetView>${nodes("pane", 1)}</sheetView></sheetViews>${nodes("cols sheetData sheetData cfRule p:pic")}`,
      strings: nodes("si"),
      ...ooxml(
        Object.entries(tables)
          .map(([table, tag]) => `<${table}>${nodes(tag)}</${table}>`)
          .join(""),
      ),
    }),
  ])();
  return { office };
}
