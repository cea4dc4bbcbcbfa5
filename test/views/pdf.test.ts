import { expect, test } from "bun:test";
import { areAlike } from "../../src/views/formats/table";
import { linesOf } from "../../src/views/formats/text";
import { fixture, outputOf, pageOf, pdfOf, RENDERED, viewOf } from "./rendered";
import { read, summaryOf } from "./support";

const changesTo = (name) => summaryOf(fixture("letter-first.pdf"), fixture(name));
const pageIn = (pdf) => read(pdf).view.pages[0];
const HELLO = "BT /F 12 Tf 20 100 Td (Hello) Tj ET";

test.each(["letter-first.pdf", "letter-turned.pdf", "chromium.pdf"])("%s has the pages that poppler sees", (name) => {
  const { pages } = viewOf(name);
  const words = (text) => text.split(/\s+/).filter(Boolean);
  // pdftotext also prints what the form's fields show, after the page's own text.
  const texts = outputOf("pdftotext", "-raw", `${RENDERED}/${name}`, "-").replace(/North\s+4|(?<=Paid)\s+\S\s/g, " ");
  expect(pages.map(({ text }) => words(text.join(" ")))).toEqual(texts.split("\f").slice(0, -1).map(words));
  const facts = outputOf("pdfinfo", "-l", "9", `${RENDERED}/${name}`);
  const sizes = [...facts.matchAll(/size: +([\d.]+) x ([\d.]+).*\n.*rot: +(\d+)/g)].map((match) =>
    match.slice(1).map(Math.round),
  );
  expect(pages.map(({ width, height, rotation }) => [width, height, rotation])).toEqual(sizes);
  expect(areAlike(pages[0].pictures[0].pixels, viewOf("scene.png").pixels)).toBeTrue();
});

const textAt = (y, font = 12) => `BT /F ${font} Tf 20 ${y} Td (Tide) Tj ET `;
const PIXEL_PAIR = "BI /W 2 /H 1 /CS /G /BPC 8 /F /AHx ID 00ff> EI";
const PICTURE = `90 0 0 90 0 0 cm ${PIXEL_PAIR}`;
const STENCIL = "90 0 0 90 0 0 cm BI /W 2 /H 2 /IM true /F /AHx ID 8040> EI";
const COVER = "1 g 0 0 300 200 re f";
/** Its line spans those above it, so that they do not show in the text's box. */
const WIDE = " BT /F 12 Tf 5 20 Td (A long line of text that is wider than the others) Tj ET";
const shown = (operators, x = 20) => `BT /F 12 Tf ${x} 100 Td ${operators} ET`;
const priceAt = (x) => shown("(Fare 15.50) Tj", x);
const dateAt = (x) => shown("(4 March 2025) Tj", x);
const columnsAt = (x) => shown(`(a) Tj ${x} 0 Td (b) Tj ${150 - x} 0 Td (c) Tj`);
const gradient = (colour) =>
  `<</ShadingType 2/ColorSpace/DeviceRGB/Coords[0 0 99 0]/Function<</FunctionType 2/Domain[0 1]/C0[${colour}]/C1[0 0 1]/N 1>>>>`;
const [RED, GREEN] = ["1 0 0", "0 1 0"].map(gradient);
const resources = `/ExtGState<</Half<</ca 0.5>>/Multiply<</BM/Multiply>>>>/Shading<</Red ${RED}/Green ${GREEN}>>
  /Pattern<</Red<</PatternType 2/Shading ${RED}>>/Green<</PatternType 2/Shading ${GREEN}>>>>`;
const painted = (content) => pageIn(pageOf(content, { resources }));

test.each([
  ["a line of text that moved", textAt(180) + textAt(150) + textAt(20), textAt(180) + textAt(60) + textAt(20)],
  [
    "a size that went to another line",
    textAt(180) + textAt(150, 9) + textAt(99) + textAt(20),
    textAt(180) + textAt(150) + textAt(99, 9) + textAt(20),
  ],
  ["the other diagonal", "0 0 m 99 99 l S", "0 99 m 99 0 l S"],
  ["dashes", "0 0 m 99 0 l S", "[4 4] 0 d 0 0 m 99 0 l S"],
  ["a mirrored picture", `90 0 0 90 0 0 cm ${PIXEL_PAIR}`, `-90 0 0 90 90 0 cm ${PIXEL_PAIR}`],
  ["a picture upside down", `90 0 0 90 0 0 cm ${PIXEL_PAIR}`, `-90 0 0 -90 90 90 cm ${PIXEL_PAIR}`],
  ["a line with a digit that is set elsewhere", textAt(180) + priceAt(20) + WIDE, textAt(180) + priceAt(90) + WIDE],
  ["a line with a date that is set elsewhere", dateAt(20) + WIDE, dateAt(90) + WIDE],
  ["a column that moved", columnsAt(60) + WIDE, columnsAt(120) + WIDE],
  ["justified text", shown("(a b) Tj") + WIDE, shown("4 Tw (a b) Tj 0 Tw") + WIDE],
  ["raised text", HELLO, `4 Ts ${HELLO}`],
  ["slanted text", HELLO, "BT /F 12 Tf 1 0 0.2 1 20 100 Tm (Hello) Tj ET"],
  ["text that a shape covers", `q ${COVER} Q ${HELLO}`, `${HELLO} q ${COVER} Q`],
  ["a picture that a shape covers", `q ${COVER} Q q ${PICTURE} Q`, `q ${PICTURE} Q q ${COVER} Q`],
  ["text that is clipped", HELLO, `0 0 30 200 re W n ${HELLO}`],
  ["a cropped picture", `0 0 60 90 re W n ${PICTURE}`, `0 0 40 90 re W n ${PICTURE}`],
  ["a picture that is cut to a shape", PICTURE, `0 0 m 90 0 l 45 90 l W n ${PICTURE}`],
  ["a faded picture", PICTURE, `/Half gs ${PICTURE}`],
  ["a blend mode", COVER, `/Multiply gs ${COVER}`],
  ["a stencil's colour", `1 0 0 rg ${STENCIL}`, `0 0 1 rg ${STENCIL}`],
  ["dots for dashes", "[4 4] 0 d 0 0 m 99 0 l S", "[1 4] 0 d 0 0 m 99 0 l S"],
  ["round corners", "9 w 9 9 50 50 re S", "9 w 1 j 9 9 50 50 re S"],
  ["a gradient's colours", "/Red sh", "/Green sh"],
  ["a gradient's extent", "0 0 50 50 re W n /Red sh", "0 0 80 50 re W n /Red sh"],
  ["a pattern's colours", "/Pattern cs /Red scn 0 0 50 50 re f", "/Pattern cs /Green scn 0 0 50 50 re f"],
])("a page shows %s", (_, before, after) => expect(painted(before)).not.toEqual(painted(after)));

test.each([
  ["a clip that cuts nothing", HELLO, `10 10 200 150 re W n ${HELLO}`],
  ["a clip that has ended", HELLO, `q 0 0 9 9 re W n Q ${HELLO}`],
  ["a word in two pieces", `${HELLO} ${COVER}`, `${shown("(Hel) Tj (lo) Tj")} ${COVER}`],
  ["the name of a gradient", "/Red sh", "/Pattern cs /Green scn /Red sh"],
])("a page does not show %s", (_, before, after) => expect(painted(before)).toEqual(painted(after)));

test("a layer that is switched off shows", () => {
  const layered = (state) =>
    pdfOf([
      `<</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[5 0 R]/D<</${state}[5 0 R]>>>>>>`,
      "<</Type/Pages/Kids[3 0 R]/Count 1>>",
      "<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R/Resources<</Properties<</L 5 0 R>>>>>>",
      ["", "/OC /L BDC 0 0 9 9 re f EMC"],
      "<</Type/OCG/Name(Grid)>>",
    ]);
  expect(summaryOf(layered("ON"), layered("OFF"))).toEqual([expect.stringMatching(/painting$/)]);
});

const annotated = (entries, appearance = "") =>
  pageIn(
    pageOf("", {
      entries: `/Annots[<</Rect[0 0 99 99]${entries}>>]`,
      more: [
        ["/Subtype/Form/BBox[0 0 99 199]/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>>>>>", appearance],
      ],
    }),
  ).annotations;
const STAMP = "/Subtype/Stamp/AP<</N 5 0 R>>";

test.each([
  ["a stamp's words", [STAMP, shown("(Paid) Tj")], [STAMP, shown("(Void) Tj")]],
  ["a pen's stroke", ["/Subtype/Ink/InkList[[0 0 99 99]]"], ["/Subtype/Ink/InkList[[0 99 99 0]]"]],
  ["a shape's filling", ["/Subtype/Square/C[0]/IC[1 0 0]"], ["/Subtype/Square/C[0]/IC[0 0 1]"]],
  ["a text box's font", ["/Subtype/FreeText/DA(/Helv 9 Tf)"], ["/Subtype/FreeText/DA(/Helv 20 Tf)"]],
  ["that it is hidden", ["/Subtype/Text"], ["/Subtype/Text/F 2"]],
  ["where a field is", ["/Subtype/Widget/FT/Tx/T(a)"], ["/Subtype/Widget/FT/Tx/T(a)/Rect[9 9 50 20]"]],
])("an annotation shows %s", (_, before, after) => expect(annotated(...before)).not.toEqual(annotated(...after)));

test("a stamp looks the same wherever it stands", () => {
  const [[here], [there]] = ["", "/Rect[51 33 150 132]"].map((box) => annotated(STAMP + box, shown("(Paid) Tj")));
  expect(there).toEqual({ ...here, box: [51, 68, 150, 167] });
});

test("a PDF has its outline, annotations and fields", () => {
  expect(viewOf("letter-first.pdf")).toMatchObject({
    info: { title: "Harbour letter" },
    outline: [
      { title: "Timetable", level: 1, page: 1 },
      { title: "Fares", level: 1, page: 2 },
    ],
    fields: { Berth: "North 4", Paid: true },
    pages: [
      {
        annotations: [{ type: "Text", text: "Check the tide", author: "Clerk" }, { url: "https://example.org/ferry" }],
      },
      { annotations: [{ field: "Paid" }, { field: "Berth" }] },
    ],
  });
});

test("dates, ids and the producer are no content", () => {
  const later = fixture("letter-again.pdf")
    .toString("latin1")
    .replace(/\(D:20../g, "(D:2099")
    .replace(/Producer<FEFF..../, "Producer<FEFF0058");
  expect(summaryOf(fixture("letter-first.pdf"), Buffer.from(later, "latin1"))).toEqual([]);
});

test.each([
  ["fare", /^~ \/pages\/.*\/text\/.*15\.50/],
  ["picture", /\/pictures\/.*pixels$/],
  ["no-drawing", /^- \/pages\/.*\/drawings\//],
  ["field", /^~ \/fields\/Berth$/],
  ["note", /\/annotations\/.*text$/],
  ["turned", /\/rotation$/],
])("the letter with another %s differs there", (variant, place) => {
  expect(changesTo(`letter-${variant}.pdf`)).toContainEqual(expect.stringMatching(place));
});

test("text that cannot be seen does not pass for text that can", () => {
  expect(pageIn(pageOf(HELLO))).toMatchObject({ text: ["Hello"], text_styles: { "Helvetica 12 #000000": 5 } });
  expect(pageIn(pageOf(`1 g ${HELLO}`)).text_styles).toEqual({ "Helvetica 12 #ffffff": 5 });
  expect(pageIn(pageOf(`3 Tr ${HELLO}`)).text_styles).toEqual({ "Helvetica 12 invisible": 5 });
  expect(pageIn(pageOf(`1 0 0 1 900 0 cm ${HELLO}`)).text).toEqual([]);
  expect(pageIn(pageOf(`${HELLO} 1 g 0 0 300 200 re f`)).drawings).toEqual(["fill #ffffff [0,0,300,200] 5 points"]);
});

test("a drawing that vanishes among thousands still shows", () => {
  const dots = Array.from({ length: 2000 }, (_, at) => `${at % 300} ${at % 199} 1 1 re f`);
  expect(summaryOf(pageOf(dots.join("\n")), pageOf(dots.toSpliced(1500, 1).join("\n")))).toHaveLength(1);
});

test("what cannot be decoded hides no change", () => {
  const holding = (data) =>
    pageOf("99 0 0 99 0 0 cm /I Do", {
      resources: "/XObject<</I 5 0 R>>",
      more: [["/Subtype/Image/Width 8/Height 8/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode", data]],
    });
  expect(summaryOf(holding("one"), holding("two"))).toEqual(["~ /unread"]);
});

test("a PDF that is cut short is malformed, and one that needs a password is bytes", () => {
  const whole = fixture("letter-first.pdf");
  expect(read(whole.subarray(0, -40)).error.code).toBe("malformed");
  expect(read(Buffer.concat([whole, Buffer.from("9 0 obj\n<<")])).error.code).toBe("malformed");
  expect(read("%PDF-1.7\n%%EOF\n").error.code).toBe("malformed");
  expect(read(fixture("letter-locked.pdf"))).toMatchObject({
    format: "binary",
    error: null,
    notes: [expect.stringContaining("password")],
  });
});

test("a PDF that is all text keeps its lines", () => {
  expect(linesOf(read(pageOf(HELLO)))).toContain(HELLO);
});
