import { expect, test } from "bun:test";
import { drafted, expectFair } from "../support/drafting";
import { fixture, pageOf } from "../views/rendered";

const all = (...names) => names.map(fixture);

test("an export must have the demonstration's pages, and all that is on them", () => {
  const wrong = ["fare", "picture", "no-drawing", "field", "note", "turned", "locked"].map(
    (name) => `letter-${name}.pdf`,
  );
  expectFair({
    prompt: "Export the letter as letter.pdf.",
    file: "letter.pdf",
    seed: null,
    end: fixture("letter-first.pdf"),
    right: all("letter-again.pdf"),
    wrong: [...all(...wrong), pageOf(""), "%PDF-1.7\n"],
  });
});

test("an exported picture may be encoded again, but not in another format", () => {
  expectFair({
    prompt: "Export the picture as scene.png.",
    file: "scene.png",
    seed: null,
    end: fixture("gimp.png"),
    right: all("scene.png", "magick-16.png"),
    wrong: all("scene-dot.png", "magick-alpha.png", "pillow-frames.png", "gimp.jpg"),
  });
});

test("an edited picture must be the demonstration's", () => {
  expectFair({
    prompt: "Remove the black dot from scene.png.",
    file: "scene.png",
    seed: fixture("scene-dot.png"),
    end: fixture("gimp.png"),
    right: all("scene.png"),
    wrong: all("magick-alpha.png", "pillow-frames.png", "gimp.bmp"),
  });
});

test("a filled field is required, and the rest of the PDF is guarded", () => {
  const refilled = fixture("letter-fare.pdf");
  const draft = drafted({
    prompt: "In letter.pdf, set the berth to North 4.",
    seed: { "Documents/letter.pdf": fixture("letter-field.pdf") },
    end: { "Documents/letter.pdf": fixture("letter-first.pdf") },
  });
  expect(draft.checks[0].changes).toContainEqual({ set: "/fields/Berth", to: "North 4" });
  expect(draft.verdictOn({ "Documents/letter.pdf": fixture("letter-again.pdf") })).toBe("pass");
  expect(draft.verdictOn({ "Documents/letter.pdf": refilled })).toBe("fail");
});

test("a note may lie anywhere on its page once that is freed, and the others must stay", () => {
  const note = (text, left) => `<</Subtype/Text/Contents(${text})/Rect[${left} 9 ${left + 22} 31]>>`;
  const noted = (...notes) => pageOf("0 0 9 9 re f", { entries: `/Annots[${notes.join("")}]` });
  const old = note("Paid in May", 10);
  expectFair({
    prompt: 'Add the note "Call the pilot" to plan.pdf.',
    free: ["kind:geometry"],
    file: "plan.pdf",
    seed: noted(old),
    end: noted(old, note("Call the pilot", 50)),
    right: [noted(note("Call the pilot", 120), old)],
    wrong: [
      noted(old, note("Call the cook", 50)),
      noted(note("Call the pilot", 50)),
      noted(note("Paid in May", 99), note("Call the pilot", 50)),
    ],
  });
});

test("a new title must leave the sound alone", () => {
  const retitled = (name) => Buffer.from(fixture(name).toString("latin1").replace("Tide", "Ebb\0"), "latin1");
  expectFair({
    prompt: "Set the title of tone.mp3 to Ebb.",
    file: "tone.mp3",
    seed: fixture("tone-440.mp3"),
    end: fixture("tone-retagged.mp3"),
    right: [retitled("tone-440.mp3")],
    wrong: [retitled("tone-660.mp3"), retitled("tone-cover.mp3")],
  });
});

test("what a replay writes otherwise is left out, and the rest of the page is still required", () => {
  const printed = (time, total = "Total 12") => ({
    "Documents/bill.pdf": pageOf(`BT /F 12 Tf 9 150 Td (${total}) Tj 0 -20 Td (${time}) Tj ET`),
  });
  const draft = drafted({
    prompt: "Print the bill to bill.pdf.",
    seed: {},
    end: printed("2025-03-04 10:15:00"),
    replays: [printed("2025-03-04 11:40:00")],
  });
  expect([printed("2025-03-04 12:00:00"), printed("2025-03-04 12:00:00", "Total 13")].map(draft.verdictOn)).toEqual([
    "pass",
    "fail",
  ]);
});
