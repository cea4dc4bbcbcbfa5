// Seeded files and checks for property tests. A small vocabulary makes checks hit what the files hold.

import { textOf } from "../../src/views/pointer/match";
import { findAll } from "../../src/views/pointer/resolve";
import { formatPlace, formatPointer, formatSelector, keySegment } from "../../src/views/pointer/syntax";
import { isElement } from "../../src/views/view";
import { bytesOf } from "./support";

const NUMERALS = [
  "0",
  "-0",
  "1",
  "1.0",
  "2",
  "10",
  "1e1",
  "0.1",
  "0.10000000000000001",
  "1.5e-7",
  "1e21",
  "1e999",
].concat([
  "9007199254740993",
  "9007199254740992",
  "0.12345678901235",
  "0.12345678901234987",
  "123456789012345678901.0",
  "0.00001",
]);
const WORDS = [
  "a",
  "b",
  "A",
  "a b",
  " a  b ",
  "",
  "true",
  "Off",
  "007",
  "+1",
  "1.",
  "٣",
  "é",
  "İß",
  "ΟΔΟΣ",
  "😀",
  "\u00a0x\u0085",
].concat(['q"\\', "a]b", "a/b", "~0", "*", "[k=v]", "<&>", "\ufeff", "\u2028", "'''"]);
const KEYS = ["id", "name", "key", "a", "b", "Row", "Col", "x:id", "__proto__", "constructor", "é", "k.1"];
const ODD_KEYS = [
  "",
  "2",
  "10",
  "a/b",
  "*",
  "[x]",
  "[a=b]",
  "a=b",
  ".",
  "lines",
  "root",
  "children",
  "attributes",
  "$number",
];
const TAGS = ["p", "p", "c", "span", "w:r", "w:t", "w:rPr", "text:p", "text:s", "w:br", "constructor", "ሰ", "é"];
const PROLOGS = ["", "", '<?xml version="1.0"?>\n', '<!DOCTYPE d SYSTEM "d.dtd">', "<!-- c --><!DOCTYPE d>"].concat([
  '<?xml version="1.0" encoding="ISO-8859-1"?>',
  '<!DOCTYPE d [<!ENTITY e "x">]>',
]);
const MARKUP = ["<!--c-->", "<?p i?>", "<![CDATA[<x>&e;]]>", "&#233;", "&#13;", "\n  ", "\r\n", " "];
const BREAKERS = [..."<>&\"'[]{}=,\\\0\r\n\t\x0b\x7f#;- 1e", "&e;", "]]>", "\ufffe", "\ufeff"];

function random(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

export class Dice {
  constructor(seed) {
    this.next = random(seed);
  }
  chance = (share) => this.next() < share;
  below = (limit) => Math.floor(this.next() * limit);
  pick = (choices) => choices[this.below(choices.length)];
  some = (most, make) => Array.from({ length: this.below(most + 1) }, make);
  maybe = (share, make) => (this.chance(share) ? make() : undefined);
  word = () => this.pick(this.chance(0.4) ? NUMERALS : WORDS);
}

const escapeXml = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");

/** One `shape` seed gives one document. `edits` then changes a share of its values, and drops or reorders members. */
export function generateFile(shape: Dice, edits: Dice, share: number) {
  const vary = (value) => (edits.chance(share) ? edits.word() : value);
  const word = () => vary(shape.word());
  const some = (most, make) => {
    const members = shape.some(most, make).filter(() => !edits.chance(share / 2));
    return edits.chance(share * 2) ? members.reverse() : members;
  };
  const json = (depth) => {
    const kind = shape.below(depth > 2 ? 2 : 5);
    if (kind < 2) {
      const value = word();
      return kind === 0 && (NUMERALS.includes(value) || value === "true")
        ? value
        : value === "b"
          ? "null"
          : JSON.stringify(value);
    }
    if (kind === 2)
      return `[${some(4, (_, at) => (depth % 2 ? json(depth + 1) : `{"id":${at},"a":${json(depth + 1)}}`))}]`;
    return `{${some(4, () => `${JSON.stringify(shape.pick(shape.chance(0.7) ? KEYS : ODD_KEYS))}: ${json(depth + 1)}`)}}`;
  };
  const element = (depth) => {
    const name = shape.pick(TAGS);
    const keys = new Set(shape.some(2, () => shape.pick([...KEYS, "id", "id", "xmlns:x", "xml:space", "text:c"])));
    const attributes = [...keys].map((key) => ` ${key}="${key === "xml:space" ? "preserve" : escapeXml(word())}"`);
    const child = () => {
      if (depth < 3 && shape.chance(0.7)) return element(depth + 1).repeat(shape.chance(0.15) ? 2 : 1);
      return shape.chance(0.5) ? shape.pick(MARKUP) : escapeXml(word());
    };
    return `<${name}${attributes.join("")}>${some(4, child).join("")}</${name}>`;
  };
  const setting = () =>
    shape.chance(0.15) ? `# ${word()}` : `${shape.pick(KEYS)}${shape.pick(["=", " = "])}${word()}`;
  const group = () => [`[${shape.pick([...KEYS, "a][b", "a/b"])}]`, ...some(4, setting)].join("\n");
  const cell = () => {
    const [kind, value] = [shape.below(8), word()];
    if (kind < 3) return ["NULL", "x'00ff'", "CAST(x'ff41' AS TEXT)"][kind];
    return kind < 6 && NUMERALS.includes(value) ? value : `'${value.replaceAll("'", "''")}'`;
  };
  const table = (name) => [
    `CREATE TABLE ${name}(id ${shape.pick(["", "INTEGER PRIMARY KEY"])}, a, "__proto__" ${shape.pick(["", "REAL", "TEXT"])})`,
    ...some(5, (_, at) => `INSERT INTO ${name} VALUES (${at}, ${cell()}, ${cell()})`),
  ];
  const textual = () =>
    shape.pick([
      () => some(6, word).join(shape.pick(["\n", "\r\n", "\r"])) + shape.pick(["", "\n"]),
      () => json(0),
      () => `{"a":${json(0)},"b":${json(1)}}`,
      () => shape.pick(PROLOGS) + element(0),
      () => element(0),
      () => some(3, group).join("\n"),
    ])();
  const stored = () => {
    let text = textual();
    if (edits.chance(share * 2)) {
      const at = edits.below(text.length);
      text = (text.slice(0, at) + edits.pick(BREAKERS) + text.slice(at + edits.below(2))).toWellFormed();
    }
    return edits.pick([text, text, text, text, `\ufeff${text}`, { utf16: text }, { gzip: text }]);
  };
  const zip = () => ({
    zip: Object.fromEntries(some(3, (_, at) => [`d/${at}${shape.pick(["", ".xml", ".json"])}`, stored()])),
  });
  const file = shape.pick([
    stored,
    stored,
    stored,
    stored,
    zip,
    () => ({ sqlite: [...table("t"), ...table("u")].join(";") }),
  ])();
  const bytes = Buffer.from(bytesOf(file));
  // Damaged SQLite pages are left out: what is still readable there depends on the version of SQLite.
  if (!file.sqlite && bytes.length > 0 && edits.chance(share)) bytes[edits.below(bytes.length)] = edits.below(256);
  return bytes;
}

/** Checks aimed at the nodes of `view`, many of them slightly off. */
export function generateChecks(dice: Dice, file: string, view, lines: string[], count: number) {
  // The two implementations word an error differently, so no check is aimed at what holds one.
  const holdsError = (value) => typeof value === "object" && /"message":"|"error":"/.test(JSON.stringify(value));
  const [top, ...below] = findAll(view, [{ type: "descend" }]);
  const nodes = holdsError(view)
    ? below.filter(({ path, value }) => !path.includes("error") && !holdsError(value))
    : [top, ...below];
  const containers = nodes.filter(({ value }) => typeof value === "object" && value !== null);
  const near = (text) => (dice.chance(0.75) ? (text ?? "").slice(0, 300).toWellFormed() : dice.word());
  const condition = (member) => {
    const test = (subject) => ({ operator: dice.pick(["=", "=", "=", "*=", "^="]), value: near(textOf(subject)) });
    const [key, value] = dice.pick(Object.entries(isElement(member) ? member.attributes : Object(member))) ?? [];
    const child = isElement(member) && dice.pick(member.children.filter(isElement));
    if (child && dice.chance(0.3)) return { steps: [child.name], ...test(child) };
    if (key === undefined || typeof member === "string" || dice.chance(0.15)) return { steps: [], ...test(member) };
    if (!isElement(member)) return dice.chance(0.7) ? { field: key, ...test(value) } : { steps: [key], ...test(value) };
    return dice.chance(0.7) ? { steps: [], attribute: key, ...test(value) } : { field: "name", ...test(member.name) };
  };
  const segmentsTo = (path, wild) => {
    let node = view;
    const segments = path.map((step) => {
      node = node[step];
      if (wild && dice.chance(0.2))
        return { type: "glob", pieces: [dice.chance(0.8) ? "" : String(step).slice(0, 1), ""] };
      if (dice.chance(typeof step === "number" ? 0.5 : 0.03))
        return { type: "selector", conditions: [condition(node)] };
      return keySegment(dice.chance(0.97) ? step : dice.pick(KEYS));
    });
    if (wild && dice.chance(0.25)) segments.splice(0, dice.below(segments.length), { type: "descend" });
    return segments;
  };
  const place = (node = dice.pick(nodes)) => formatPlace(segmentsTo(node.path, true));
  const places = (share) => dice.maybe(share, () => [place(), ...dice.some(3, () => place())]);
  const tolerance = () => dice.maybe(0.4, () => dice.pick([0, 0, 0.5, 1]));
  const folding = () => ({ ignore_case: dice.chance(0.3), normalize_whitespace: dice.chance(0.3) });
  const bound = () => ({ [dice.pick(["equals", "at_least", "at_most"])]: dice.below(3) });
  const line = () => near(dice.pick(lines));
  const atNode = (make) => () => {
    const { path, value } = dice.pick(nodes);
    return { pointer: formatPointer(segmentsTo(path, false)), tolerance: tolerance(), ...make(value) };
  };
  const small = (value) => (JSON.stringify(value).length < 400 && dice.chance(0.7) ? value : near(textOf(value)));
  const unchanged = () => ({
    kind: "unchanged",
    within: places(0.3),
    except: places(0.6),
    unordered: places(0.3),
    as_text: places(0.2),
    defaults: dice.maybe(0.3, () =>
      Object.fromEntries(dice.some(3, () => dice.pick(nodes)).map((node) => [place(node), small(node.value)])),
    ),
    resolved: view?.document?.root ? dice.pick([true, true, false, undefined]) : undefined,
    comments: dice.maybe(0.3, () => dice.chance(0.5)),
    new_keys: dice.maybe(0.3, () => dice.pick(["any", "switches", "none"])),
  });
  const memberCount = () => {
    const node = dice.pick(containers) ?? nodes[0];
    const selector = (share) =>
      dice.maybe(share, () => formatSelector([condition(dice.pick(Object.values(node.value ?? {})) ?? "")]));
    const selectors = { matching: selector(0.7), after: selector(0.2), before: selector(0.2) };
    return { kind: "member_count", pointer: place(node), tolerance: tolerance(), ...selectors, ...bound() };
  };
  const rows = () => {
    const [table, { rows = [] } = {}] = dice.pick(Object.entries(view?.tables ?? {})) ?? ["t"];
    const cells = Object.entries(dice.pick(rows) ?? {}).filter(() => dice.chance(0.5));
    const kind = dice.pick(["row_present", "row_absent", "row_count"]);
    const where = Object.fromEntries(cells.map(([column, value]) => [column, small(value)]));
    return { kind, table, where, tolerance: tolerance(), ...(kind === "row_count" && bound()) };
  };
  const placed = () => {
    const [after, before] = [dice.maybe(0.4, line), dice.maybe(0.4, line)];
    const adjacent = (after ?? before) !== undefined && dice.chance(0.4);
    const named = [line(), ...dice.some(1, line)];
    return {
      kind: "lines_present",
      lines: named,
      after,
      before,
      adjacent,
      consecutive: dice.chance(0.3),
      ...folding(),
    };
  };
  const makers = [
    atNode((value) => ({ kind: "value_equals", value: small(value), ignore_case: dice.chance(0.3) })),
    atNode(() => ({ kind: "value_absent" })),
    atNode((value) => ({
      kind: dice.pick(["text_equals", "text_contains"]),
      value: near(textOf(value)),
      text_attribute: dice.maybe(0.2, () => dice.pick(KEYS)),
      ...folding(),
    })),
    memberCount,
    unchanged,
    unchanged,
    unchanged,
    view?.tables ? rows : placed,
    () => ({ kind: "lines_absent", lines: [line()], ...folding() }),
    () => ({ kind: "line_count", [dice.pick(["exact", "contains"])]: line(), ...folding(), ...bound() }),
  ];
  return JSON.parse(JSON.stringify(Array.from({ length: count }, () => ({ file, ...dice.pick(makers)() }))));
}
