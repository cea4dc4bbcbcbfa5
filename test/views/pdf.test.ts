import { expect, test } from "bun:test";
import { areAlike } from "../../src/views/formats/table";
import { linesOf } from "../../src/views/formats/text";
import { fixture, outputOf, pageOf, RENDERED, viewOf } from "./rendered";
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
])("a page shows %s", (_, before, after) => expect(pageIn(pageOf(before))).not.toEqual(pageIn(pageOf(after))));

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
      { annotations: [] },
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
