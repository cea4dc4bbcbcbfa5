import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { resolvePlace, resolvePointer } from "../../src/views/pointer/resolve";
import { formatPlace, formatPointer, keySegment, parsePlace, parsePointer } from "../../src/views/pointer/syntax";

const word = fc.string({ unit: fc.constantFrom(...'a0 ~/*^[]=@>."\\\n'), maxLength: 5 });
const record = (fields) => fc.record(fields, { noNullPrototype: true });
const comparison = { operator: fc.constantFrom("=", "*=", "^="), value: word };
const steps = fc.array(word, { maxLength: 3 });
const condition = fc.oneof(
  record({ ...comparison, field: word }),
  record({ ...comparison, steps }),
  record({ ...comparison, steps, attribute: word }),
);
const selector = record({
  type: fc.constant("selector"),
  conditions: fc.array(condition, { minLength: 1, maxLength: 2 }),
});
const withoutSpelling = (segments) =>
  segments.map((each) => (each.type === "selector" ? { ...each, key: undefined } : each));

test("any keys, names and values survive being written and read again", () => {
  const property = fc.property(fc.array(fc.oneof(word.map(keySegment), selector), { maxLength: 4 }), (segments) => {
    expect(withoutSpelling(parsePointer(formatPointer(segments)))).toEqual(segments);
    expect(withoutSpelling(parsePlace(formatPlace(segments)))).toEqual(segments);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test.each(["a", "/[a=b", "/[a=b]c", "/[=b]", "/[>a/b/c/d=e]", '/[a="\\q"]'])("%s is no pointer", (text) => {
  expect(() => parsePointer(text)).toThrow();
});

test("a selector that matches several members names none", () => {
  expect(resolvePointer([{ a: 1, b: 2 }, { a: 1 }], parsePointer("/[a=1]/b"))).toEqual({
    state: "several",
    depth: 0,
    count: 2,
  });
});

test("a place reaches each node once", () => {
  const view = { a: [{ win_x: 1, other: 2 }], win_y: 3 };
  expect(resolvePlace(view, "/**/**/win_*")).toEqual([["win_y"], ["a", 0, "win_x"]]);
});
