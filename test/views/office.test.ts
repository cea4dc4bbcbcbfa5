import { describe, expect, test } from "bun:test";
import { sha256 } from "../../src/core/sha256";
import { asStated, resolvedDocument } from "../../src/views/formats/office/resolved-view";
import { bytesOf } from "../checks/support";
import { outline } from "../support/office";
import { read } from "./support";

const body = ({ view }) => view.document.root.children.map(outline).join(" ");
const whole = ({ view }) => outline(view.document.root);
const rest = ({ view }) => view.entries.map(({ name }) => name).join(" ");
const rows = ({ view }) => view.document.root.children[0].children.slice(1).map(outline).join(" ");
const refusal = ({ error }) => `${error?.code}: ${error?.message}`;

/** Each row is a title, a package, what it resolves to, and the part of the result to look at. */
function resolveAlike(cases, reading = asStated) {
  for (const [title, office, expected, part = body] of cases) {
    test(title, () => expect(part(resolvedDocument(reading(read(bytesOf({ office })))))).toBe(expected));
  }
}

const style = (name, family, properties, more = "") =>
  `<style:style style:name="${name}" style:family="${family}" ${more}><style:${properties}/></style:style>`;
const BOLD = 'text-properties fo:font-weight="bold"';
const span = (name, text) => `<text:span text:style-name="${name}">${text}</text:span>`;
const table = (inside) => `<table:table table:name="S">${inside}</table:table>`;
const row = (inside, times = 1) => `<table:table-row table:number-rows-repeated="${times}">${inside}</table:table-row>`;
const cell = (attributes, times = 1, inside = "") =>
  `<table:table-cell table:number-columns-repeated="${times}" ${attributes}>${inside}</table:table-cell>`;
const ONE = 'office:value="1"';
const run = (text, properties = "") => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
const cells = (inside) => `<sheetData><row r="1">${inside}</row></sheetData>`;
const each = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join("");

describe("OpenDocument, as stated", () =>
  resolveAlike([
    [
      "an automatic style becomes its properties, on the paragraph and on its text",
      {
        odt: '<text:p text:style-name="P1">a</text:p>',
        automatic: style(
          "P1",
          "paragraph",
          `paragraph-properties fo:text-align="end"/><style:${BOLD}`,
          'style:parent-style-name="Quote"',
        ),
      },
      'p[style=Quote text-align=right](span[font-weight=bold]("a"))',
    ],
    [
      "what is inherited, neutral or unseen is no formatting",
      {
        odt: `<text:p text:style-name="B">${span("T1", "a")}${span("T2", "b")}</text:p>`,
        named:
          style("A", "paragraph", BOLD, 'style:parent-style-name="B"') +
          style("B", "paragraph", "x", 'style:parent-style-name="A"'),
        automatic:
          style("T1", "text", `${BOLD} fo:font-style="normal" officeooo:rsid="1"`) +
          style("T2", "text", 'text-properties fo:font-weight="normal"'),
      },
      'p[style=B]("a" span[font-weight=normal]("b"))',
    ],
    [
      "like runs merge, and a space takes what the words around it share",
      {
        odt: `<text:p>a${span("T", " b")} ${span("T", "c ")}d<text:s text:c="2"/><text:tab/><text:line-break/></text:p>`,
        automatic: style("T", "text", BOLD),
      },
      'p("a " span[font-weight=bold]("b c") " d  \\t\\n")',
    ],
    [
      "a link keeps its target, and only a fixed date its text",
      {
        odt: '<text:p><text:a xlink:href="urn:a" xlink:type="simple">a</text:a><text:date>1</text:date><text:soft-page-break/><text:date text:fixed="true">2</text:date></text:p>',
      },
      'p(a[href=urn:a]("a") date date[fixed=true]("2"))',
    ],
    [
      "a list has its kind of marker",
      {
        odt: '<text:list text:style-name="L" xml:id="l1"/>',
        automatic: '<text:list-style style:name="L"><text:list-level-style-bullet/></text:list-style>',
      },
      "list[marker=list-level-style-bullet]",
    ],
    [
      "a page style has its layout and its header",
      {
        odt: "",
        layouts: style("M", "", 'page-layout-properties fo:page-width="21cm"'),
        masters:
          '<style:master-page style:page-layout-name="M"><style:header><text:p>h</text:p></style:header></style:master-page>',
      },
      'page-styles(master-page[page-width=21cm](header(p("h"))))',
      ({ view }) => outline(view.page_styles.root),
    ],
    [
      "empty placeholders and notes go, and those with text or a picture stay",
      {
        odp: '<draw:page draw:name="page1"><draw:frame presentation:placeholder="true"/><presentation:notes><draw:frame/></presentation:notes></draw:page><draw:page><draw:frame draw:name="page1" presentation:placeholder="true"><draw:text-box><text:p>a</text:p></draw:text-box></draw:frame><presentation:notes><draw:image/></presentation:notes></draw:page>',
      },
      'page page(frame[name=page1 placeholder=true](p("a")) notes(image))',
    ],
    [
      "repeats are spelled out, empty rows become a gap, and the stretch to the edge goes",
      {
        ods: table(row(cell(""), 3) + row(cell("") + cell(ONE, 2) + cell("", 16000), 2) + row(cell("", 1024), 1048000)),
      },
      "row[gap=3](cell[r=B value=1] cell[r=C value=1]) row(cell[r=B value=1] cell[r=C value=1])",
      rows,
    ],
    [
      "a value without text is no filler, and a count of 0 hides nothing",
      { ods: table(row(cell(ONE, 300)) + row(cell(ONE), 300) + row(cell(ONE, 0), 0)) },
      601,
      (result) => rows(result).match(/value=1/g).length,
    ],
    [
      "a formula reads as typed, with # for its own row, and quoted text as it is",
      {
        ods: table(
          row("") +
            row(cell(`${ONE} table:formula='of:=SUM([.A2:.B20])+[.A$2]&amp;"[.A2]"'`, 1, "<text:p>1.00</text:p>")),
        ),
      },
      'row[gap=1](cell[formula==SUM(A#:B20)+A$2&"[.A2]" r=A value=1])',
      rows,
    ],
    [
      "a cell's paragraphs are one text",
      { ods: table(row(cell("", 1, "<text:p>a</text:p><text:p>b</text:p>") + cell('office:string-value="c"'))) },
      'row(cell[r=A]("a\\nb") cell[r=B]("c"))',
      rows,
    ],
    [
      "a cell takes its column's style, and only columns in use are listed",
      {
        ods: table(
          `<table:table-column/><table:table-column table:style-name="co" table:default-cell-style-name="ce" table:number-columns-repeated="1000"/>${row(cell(ONE, 2) + cell(`${ONE} table:style-name="Default"`))}`,
        ),
        automatic: `${style("co", "table-column", 'table-column-properties style:column-width="2cm"')}${style("ce", "table-cell", BOLD, 'style:data-style-name="N"')}<number:number-style style:name="N"><number:number number:decimal-places="2"/></number:number-style>`,
      },
      "sheet[name=S](columns[B.column-width=2cm C.column-width=2cm] row(cell[r=A value=1] cell[font-weight=bold number-format=number-style(number(decimal-places=2)) r=B value=1] cell[r=C value=1]))",
    ],
    [
      "frozen panes come from the settings",
      {
        ods: table(""),
        entries: {
          "settings.xml":
            '<d><settings><s name="ooo:view-settings"><m name="Views"><e><m name="Tables"><e name="S"><i name="VerticalSplitMode">2</i><i name="VerticalSplitPosition">1</i><i name="HorizontalSplitPosition">90</i></e></m></e></m></s></settings></d>',
        },
      },
      "sheet[frozen-rows=1 name=S](columns)",
    ],
    [
      "any name may be a style's or a property's",
      {
        odt: `<text:p>${span("__proto__", "a")}${span("constructor", "b")}</text:p>`,
        automatic: style("__proto__", "text", 'text-properties x:__proto__="1"'),
      },
      'p(span[__proto__=1]("a") span[style=constructor]("b"))',
    ],
  ]));

describe("Office Open XML, as stated", () =>
  resolveAlike([
    [
      "properties become attributes, less what the style gives",
      {
        docx: `<w:p w:rsidR="1"><w:pPr><w:pStyle w:val="H"/><w:jc w:val="end"/><w:spacing w:after="9"/><w:rPr><w:u/></w:rPr></w:pPr>${run("a", "<w:b/>")}<w:proofErr/>${run("b", '<w:lang w:val="de"/>')}${run("c", '<w:i w:val="on"/>')}</w:p>`,
        styles: '<w:style w:type="paragraph" w:styleId="H"><w:basedOn w:val="H"/><w:rPr><w:b/></w:rPr></w:style>',
      },
      'p[jc=right spacing.after=9 style=H]("ab" span[i=true]("c"))',
    ],
    [
      "a reference becomes its link, its picture's hash or its part",
      {
        docx: `<w:p><w:hyperlink r:id="w">${run("a")}</w:hyperlink></w:p><a:blip r:embed="p"/><a:blip r:embed="gone"/><w:head r:id="h"/><w:head r:id="h"/>`,
        links: { w: "hyperlink urn:a", p: "image p.bin", gone: "image no.bin", h: "header x/../h.xml" },
        entries: { "d/p.bin": "p", "d/h.xml": `<w:hdr><w:p>${run("h")}</w:p></w:hdr>` },
      },
      `p(hyperlink[href=urn:a]("a")) blip[embed.sha256=${sha256(Buffer.from("p"))}] blip[embed.sha256=] head(p("h")) head[id.part=d/h.xml]`,
    ],
    [
      "only a bookmark is the place of the last edit",
      {
        docx: '<w:bookmarkStart w:id="1" w:name="_GoBack"/><w:bookmarkStart w:id="2" w:name="a"/><w:bookmarkEnd/><w:x w:name="_GoBack"/>',
      },
      "bookmarkStart[name=a] x[name=_GoBack]",
    ],
    [
      "a part that is not taken in stays, and so do its links",
      {
        docx: "",
        entries: {
          "d/f.xml": "<f/>",
          "d/_rels/f.xml.rels": { a: "hyperlink urn:a" },
          "d/_rels/styles.xml.rels": { a: "font f.xml" },
        },
      },
      "d/styles.xml d/f.xml d/_rels/f.xml.rels",
      rest,
    ],
    [
      "a slide has its layout, its shapes and its notes",
      {
        pptx: `<p:sp><p:nvSpPr><p:cNvPr id="2" name="Title 1"/></p:nvSpPr><p:txBody><a:lstStyle/><a:p>${run("a")}<a:fld type="slidenum"><a:t>1</a:t></a:fld></a:p></p:txBody></p:sp>`,
        entries: {
          "d/_rels/one.xml.rels": { l: "slideLayout l.xml", n: "notesSlide n.xml", c: "comments c.xml" },
          "d/l.xml": '<l type="title"/>',
          "d/n.xml": `<p:notes><a:p>${run("n")}</a:p></p:notes>`,
          "d/c.xml": "<c/>",
        },
      },
      'slide[layout=title](sp(p("a" fld[type=slidenum])) notes(p("n")))',
    ],
    [
      "a cell has its text, and how its format differs from the default",
      {
        xlsx: `<sheetViews><sheetView><pane state="frozen" xSplit="1"/></sheetView></sheetViews><cols><col min="2" max="16384" width="9"/></cols>${cells('<c t="s"><v>1</v></c><c s="1"><f>A1*2</f><v>4</v></c><c r="D1"/>')}<cfRule dxfId="0"/>`,
        strings: "<si><t>x</t></si><si><t>y</t></si>",
        styles:
          '<numFmts><numFmt numFmtId="164" formatCode="0.0"/></numFmts><fonts><font><sz val="11"/></font><font><b/><sz val="11"/></font></fonts><cellXfs><xf/><xf fontId="1" numFmtId="164"/></cellXfs><dxfs><dxf><font><i/></font></dxf></dxfs>',
      },
      'workbook[font.sz=11](sheet[frozen-columns=1 name=S](columns[B.width=9] row(cell[r=A]("y") cell[font.b=true formula==A#*2 number-format=(0.0) r=B value=4]) cfRule[font.i=true]))',
      whole,
    ],
    [
      "a gradient fills a cell",
      {
        xlsx: cells('<c s="1"/>'),
        styles:
          '<fills><fill/><fill><gradientFill degree="90"/></fill></fills><cellXfs><xf/><xf fillId="1"/></cellXfs>',
      },
      "row(cell[fill.degree=90 r=A])",
      rows,
    ],
    [
      "a row out of order is seen",
      {
        xlsx: '<sheetData><row r="5"><c t="str"><v>7</v></c></row><row r="2"><c t="inlineStr"><is><t>a</t></is></c></row></sheetData>',
      },
      'row[gap=4](cell[r=A]("7")) row[gap=-4](cell[r=A]("a"))',
      rows,
    ],
    ["a workbook's tables are taken in", { xlsx: "" }, "", rest],
    [
      "the folder and the session that it was saved in are no content",
      {
        xlsx: "",
        entries: {
          "d/main.xml":
            '<workbook><mc:AlternateContent><mc:Choice><x:absPath url="D:"/></mc:Choice></mc:AlternateContent><xr:revisionPtr documentId="8"/></workbook>',
        },
      },
      "workbook",
      whole,
    ],
    [
      "the epoch of dates is content",
      { xlsx: "", entries: { "d/main.xml": '<workbook><workbookPr date1904="1" codeName="x"/></workbook>' } },
      "workbook[date1904=true]",
      whole,
    ],
  ]));

describe("files that would resolve to too much", () => {
  const TOO_MANY = "limit_exceeded: Its repeats and references resolve to more than 10 million parts.";
  const LONG = "x".repeat(1_000_000);
  const nested = (tag, depth, inside) => `${`<${tag}>`.repeat(depth)}${inside}${`</${tag}>`.repeat(depth)}`;
  const longStyle = style("T", "text", `text-properties fo:color="${LONG}"`);
  const tooMany = {
    "repeated cells": { ods: table(row(cell(ONE, 999_999_999))) },
    "repeated rows of repeated cells": { ods: table(row(cell(ONE, 200), 999_999_999)) },
    "a long text repeated": { ods: table(row(cell("", 400, `<text:p>${LONG}</text:p>`))) },
    "repeated columns in a text": { odt: '<table:table-column table:number-columns-repeated="999999999"/>' },
    "counted spaces": { odt: `<text:p>${'<text:s text:c="10000"/>'.repeat(40_000)}</text:p>` },
    "a large style used often": { odt: `<text:p>${span("T", "a").repeat(400)}</text:p>`, automatic: longStyle },
    "a large style around many pieces": {
      odt: `<text:p>${span("T", `a${" <x/>".repeat(400)}`)}</text:p>`,
      automatic: longStyle,
    },
    "a large style inherited often": {
      odt: `<text:p>${each(400, (at) => span(at, "a"))}</text:p>`,
      named: longStyle + each(400, (at) => style(at, "text", "x", 'style:parent-style-name="T"')),
    },
    "a long shared string": { xlsx: cells('<c t="s"><v>0</v></c>'.repeat(400)), strings: `<si><t>${LONG}</t></si>` },
    "a large font": {
      xlsx: cells(each(400, (at) => `<c s="${at}"/>`)),
      styles: `<fonts><font><name val="${LONG}"/></font></fonts>`,
    },
    "a long link": { docx: '<w:x r:id="w"/>'.repeat(400), links: { w: `hyperlink urn:${LONG}` } },
    "long dotted names": { docx: `<w:xPr>${nested("x".repeat(1000), 400, "<b/>".repeat(1000))}</w:xPr>` },
  };
  const count = ({ view }) => view.document.root.children.length;
  resolveAlike(
    [
      ...Object.entries(tooMany).map(([title, office]) => [title, office, TOO_MANY, refusal]),
      [
        "nesting through a chain of parts",
        {
          docx: nested("x", 300, '<y r:id="h"/>'),
          links: { h: "header h.xml" },
          entries: { "d/h.xml": nested("x", 300, "") },
        },
        "limit_exceeded: It is nested more than 500 levels deep.",
        refusal,
      ],
      ["the deepest spans are read", { odt: `<text:p>${nested("text:span", 496, "a")}</text:p>` }, 'p("a")'],
      ["very many children are read", { docx: `<w:body>${"<x/>".repeat(200_000)}</w:body>` }, 200_000, count],
      [
        "very many properties are read",
        { docx: `<x>${each(30_000, (at) => `<xPr a${at}="1"/>`)}</x>` },
        30_000,
        ({ view }) => Object.keys(view.document.root.children[0].attributes).length,
      ],
      ["stretches of empty cells cost nothing", { ods: table(row(cell("", 250).repeat(60)).repeat(700)) }, "", rows],
    ],
    (document) => document,
  );
});
