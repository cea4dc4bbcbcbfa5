import { type Element, flatten, isTextField, LABEL_ROLES, STRUCTURE_ROLES, shownStates } from "../atspi/element";
import { type CutReason, MAX_VALUE_CHARACTERS } from "../atspi/tree-reader";
import { has } from "../atspi/vocabulary";
import type { WindowTree } from "./window-tree";

const MAX_LISTED_ELEMENTS = 1200;
const MAX_TREE_BYTES = 150_000;
const MAX_LISTED_ACTIONS = 8;
const MANY_BROWSER_TABS = 10;
const EMBEDDED_CHILD = "\ufffc";
const SELF_DESCRIBING_ROLES = /(button|check box|combo box|heading|link|menu item|page tab)$/;
const VALUE_AFTER_NAME_ROLES = new Set(["label", "static", "text", "entry"]);
const UNLISTED_ACTIONS =
  /^(click|press|show ?(default|alternate) ?ui|show ?(context)?menu|scroll ?to ?visible|raise|dodefault|clickancestor|setfocus|)$/i;

const CUT_EXPLANATIONS: Record<CutReason, string> = {
  element_limit: "there are too many elements",
  depth_limit: "elements are nested too deeply",
  children_limit: "a very large table or list shows only part of its members",
  time_limit: "the application answers too slowly",
  size_limit: "the text is too long",
};

/** A window's elements without the scaffolding around them. */
export interface Outline {
  /** By index. */
  listed: Element[];
  /** What a role and name can select: also empty cells, folded tabs and all that was cut. */
  selectable: Element[];
  text: string;
  cuts: CutReason[];
}

export function collapse(text: string): string {
  return text
    .replaceAll(EMBEDDED_CHILD, " ")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}

function shortened(text: string): string {
  const characters = [...text.slice(0, MAX_VALUE_CHARACTERS * 2 + 1)];
  const cut = characters.length > MAX_VALUE_CHARACTERS;
  return collapse(characters.slice(0, MAX_VALUE_CHARACTERS).join("")) + (cut ? "…" : "");
}

export function nameOf(element: Element): string {
  return shortened(element.name || element.id.slice(element.id.lastIndexOf(".") + 1));
}

function shownValue(element: Element): string {
  if (element.secret) return "[redacted]";
  // A page's number field may be empty, and then holds a 0.
  if (element.value !== undefined && !(element.inPage && isTextField(element)))
    return String(Number(element.value.toPrecision(12)));
  const { text = "", children } = element;
  // In a web page, a paragraph's text comes again, in order with its links, as its children.
  const repeated =
    !isTextField(element) && children.some(({ role }) => role === "static" || text.includes(EMBEDDED_CHILD));
  const value = repeated ? "" : shortened(text);
  return value === nameOf(element) ? "" : value;
}

function lineOf(element: Element, summary: string): string {
  const value = shownValue(element);
  const actions = element.actions.filter((action) => !UNLISTED_ACTIONS.test(action)).slice(0, MAX_LISTED_ACTIONS);
  const states = shownStates(element);
  const inline = VALUE_AFTER_NAME_ROLES.has(element.role);
  return [
    [element.role, nameOf(element), inline && value].filter(Boolean).join(" "),
    !inline && value && `Value: ${value}`,
    summary && `Text: ${summary}`,
    actions.length > 0 && `Secondary Actions: ${shortened(actions.join(", "))}`,
    states.length > 0 && `States: ${states.join(", ")}`,
  ]
    .filter(Boolean)
    .join(", ");
}

function isBlank(element: Element): boolean {
  return !collapse(element.name) && !shownValue(element) && !has(element.states, "focused");
}

interface Entry {
  element: Element;
  children: Entry[];
  summary: string;
  unlisted: boolean;
}

function entriesOf(element: Element, inBrowser: boolean): Entry[] {
  const { role } = element;
  let children = element.children.flatMap((child) => entriesOf(child, inBrowser));
  const said = `${nameOf(element)} ${shownValue(element)}`;
  const isLabel = (entry: Entry): boolean => LABEL_ROLES.has(entry.element.role) && entry.children.length === 0;
  const labelOf = (entry: Entry): string => nameOf(entry.element) || shownValue(entry.element);
  if (SELF_DESCRIBING_ROLES.test(role) || isTextField(element)) {
    children = children.filter((child) => !(isLabel(child) && said.includes(labelOf(child))));
  }
  // A button that only wraps another is one button.
  if (children.length === 1 && children[0]?.element.role === role && /button$/.test(role)) return children;
  if (SELF_DESCRIBING_ROLES.test(role) && element.name) {
    children = children.filter((child) => flatten(child.element).some((each) => matters(each, element)));
  }
  if (inBrowser && children.filter((child) => child.element.role === "page tab").length >= MANY_BROWSER_TABS) {
    for (const tab of children) tab.unlisted = tab.element.role === "page tab" && !has(tab.element.states, "selected");
  }
  if (role === "separator" || (LABEL_ROLES.has(role) && isBlank(element))) return children;
  let summary = "";
  if ((STRUCTURE_ROLES.has(role) || (role === "paragraph" && children.length > 0)) && isBlank(element)) {
    if (children.length <= 1) return children;
    if (children.every(isLabel)) {
      summary = shortened(children.map(labelOf).join(" "));
      for (const child of children) child.unlisted = true;
    }
  }
  const emptyCell = role === "table cell" && element.key.includes("@") && !shownValue(element) && element.text === "";
  return [{ element, children, summary, unlisted: emptyCell && shownStates(element).length === 0 }];
}

/** Inside a labelled control, only what can be used by itself is worth a line: a tab's page, an open list, a field. */
function matters(inner: Element, control: Element): boolean {
  if (control.role === "page tab") return !LABEL_ROLES.has(inner.role) && !STRUCTURE_ROLES.has(inner.role);
  return (
    isTextField(inner) ||
    /(menu|item|link)$/.test(inner.role) ||
    (inner.role.endsWith("button") && inner.name !== control.name && inner.name !== "")
  );
}

export function outlineOf({ root, cuts: readCuts, application }: WindowTree): Outline {
  const cuts = new Set(readCuts);
  const listed: Element[] = [];
  const selectable: Element[] = [];
  const lines: string[] = [];
  let bytes = 0;
  const visit = ({ element, children, summary, unlisted }: Entry, depth: number): void => {
    selectable.push(element);
    if (!unlisted && listed.length >= MAX_LISTED_ELEMENTS) cuts.add("element_limit");
    else if (!unlisted && bytes > MAX_TREE_BYTES) cuts.add("size_limit");
    else if (!unlisted) {
      const line = `${"\t".repeat(depth)}${listed.push(element) - 1} ${lineOf(element, summary)}`;
      lines.push(line);
      bytes += Buffer.byteLength(JSON.stringify(line));
    }
    for (const child of children) visit(child, depth + 1);
  };
  for (const entry of entriesOf(root, application.toolkit === "browser")) visit(entry, 0);
  if (cuts.size > 0) lines.push(`[cut: ${[...cuts].map((cut) => CUT_EXPLANATIONS[cut]).join("; ")}]`);
  return { listed, selectable, text: lines.join("\n"), cuts: [...cuts] };
}

/** Changes when the element is replaced, even by one that looks the same, or when it comes to mean something else. */
export function fingerprintOf({ application }: WindowTree, { key, role, name, id, actions }: Element): string {
  return Bun.hash(JSON.stringify([application.identity, key, role, name, id, actions])).toString(36);
}
