import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { auditViews } from "../../src/audit/audit-task";
import { drafted } from "../support/drafting";

const word = fc.constantFrom(
  "Apple",
  "pear tart",
  "a]b",
  'say "hi"',
  "x/y~z",
  "*",
  "__proto__",
  "12",
  "3.5",
  "é",
  "[k=v]",
  "",
);
const key = fc.constantFrom("title", "owner", "qty", "a/b", "__proto__", "[x=1]", "0", "*");
const json = fc.letrec((tie) => ({
  node: fc.oneof(
    { maxDepth: 3 },
    word,
    fc.integer({ min: 0, max: 9 }),
    fc.boolean(),
    fc.constant(null),
    tie("list"),
    tie("record"),
  ),
  list: fc.array(tie("node"), { maxLength: 3 }),
  record: fc.array(fc.tuple(key, tie("node")), { maxLength: 3 }).map(Object.fromEntries),
}));
const xml = fc.letrec((tie) => ({
  node: fc.oneof({ maxDepth: 3 }, word.map(Bun.escapeHTML), tie("element")),
  element: fc
    .tuple(
      fc.constantFrom("item", "p", "span", "row", "cell"),
      fc.option(word),
      fc.array(tie("node"), { maxLength: 3 }),
    )
    .map(
      ([name, title, children]) =>
        `<${name}${title === null ? "" : ` title="${Bun.escapeHTML(title)}"`}>${children.join("")}</${name}>`,
    ),
}));

/** Two versions of a list of parts, the second with one part replaced, added or removed. */
const edited = <Part>(part: fc.Arbitrary<Part>, spell: (parts: Part[]) => string) =>
  fc
    .tuple(fc.array(part, { minLength: 1, maxLength: 4 }), fc.nat(3), fc.nat(1), fc.array(part, { maxLength: 1 }))
    .map(([parts, at, removed, added]) => [spell(parts), spell(parts.toSpliced(at, removed, ...added))]);

const FILES = {
  "a.json": edited(json.node, JSON.stringify),
  "a.xml": edited(xml.element, (parts) => `<doc>${parts.join("")}</doc>`),
  "a.txt": edited(word, (parts) => `first\n${parts.join("\n")}\n`),
};

test.each(Object.entries(FILES))(
  "any draft of %s is valid, passes its demonstration and fails the seed",
  (name, versions) => {
    const file = `Documents/${name}`;
    let drafts = 0;
    const holds = ([before, after]: string[], prompt: string) => {
      const draft = drafted({ prompt, seed: { [file]: before }, end: { [file]: after } });
      if (draft.checks.length === 0) return;
      drafts++;
      expect([draft.verdictOn({ [file]: after }), draft.verdictOn({})]).toEqual(["pass", "fail"]);
      expect(auditViews(draft.task(), draft.runs).mutations).toBeGreaterThan(0);
    };
    const prompts = fc.constantFrom("", 'Add "Apple" after the pear tart.', "Set qty to 12 and make it bold.");
    fc.assert(fc.property(versions, prompts, holds), { seed: 3, numRuns: Number(process.env.REA_FUZZ ?? 1) * 150 });
    expect(drafts).toBeGreaterThan(60);
  },
);
