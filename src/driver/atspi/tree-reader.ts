import { type Box, inSpace, intersection, onScreen, type Point, SCREEN_SPACE, type Space, shifted } from "../geometry";
import { type AccessibleApplication, type CacheItem, NULL_PATH, type ObjectRef, unlessRefused } from "./application";
import { type Element, isSecret, LABEL_ROLES, STRUCTURE_ROLES } from "./element";
import { cellsOnShow, childAt } from "./grid";
import { readPageNumber } from "./text-field";
import { has, ROLES, renamed, type States, without } from "./vocabulary";

export const MAX_DEPTH = 64;
export const MAX_VALUE_CHARACTERS = 500;
const MAX_NODES_READ = 8000;
const MAX_CHILDREN = 5000;
const MAX_MANAGED_CHILDREN = 400;
/** Of more children than this, only the one at the place that is wanted is read. */
const MAX_CHILDREN_NEAR = 100;
const TIME_LIMIT_MS = 10_000;
const LABELLED_BY = 2;
const CLIPPING_ROLES = /^(scroll pane|viewport|document |table$|tree)/;
const OPENING_ROLES = new Set(["menu", "popup menu", "combo box"]);
const LABELLED_ROLES = new Set(["text", "entry", "password text", "spin button", "combo box", "slider", "switch"]);

/** Undefined where an object's name or label would have to tell. */
export function isSecretByRole(role: string): boolean | undefined {
  if (role === "password text") return true;
  return LABELLED_ROLES.has(role) || /^(unknown|invalid|redundant object|section)$/.test(role) ? undefined : false;
}

export type CutReason = "element_limit" | "depth_limit" | "children_limit" | "time_limit" | "size_limit";

export interface ReadOptions {
  signal: AbortSignal;
  includeHidden?: boolean;
  textLimit?: number;
  /** Reads only what touches one of these areas of the screen, and neither its text nor its actions. That is far quicker. */
  near?: readonly Box[];
  /** That of the window's frame. */
  space: Space;
}

interface Position {
  depth: number;
  clip: Box | undefined;
  floating: boolean;
  inDocument: boolean;
  space: Space;
  /** The parent's extents, with `drift` added. */
  parent?: Box;
  /** How far the reported places lie from the true ones. Undefined outside a root pane. */
  drift?: Point;
  /** A page tab's place is that of its label, and not of the page below it. */
  amongTabs?: boolean;
  /** Among the panes of a LibreOffice document, or the sheets in them. */
  amongPanes?: boolean;
  /** GTK 4 marks only the container that was disabled, and not what it holds. */
  inDisabled?: boolean;
}

interface Basics {
  role: number;
  name: string;
  description: string;
  interfaces: string[];
  childCount: number;
  states: States;
}

/**
 * LibreOffice's own widgets, which hang under a root pane, leave the menu bar out of their places, while the GTK widgets
 * among them do not. Wherever one kind holds the other, the child fills its parent, and that gives the error away.
 */
function driftOf(role: string, extents: Box | undefined, { parent, drift }: Position): Point | undefined {
  const fillsParent = extents && parent && extents.width === parent.width && extents.height === parent.height;
  return fillsParent && (drift || role === "root pane") ? { x: parent.x - extents.x, y: parent.y - extents.y } : drift;
}

/** Chromium counts its own controls in scaled units and a page in pixels. A page fills its parent, which gives that away. */
function spaceOfPage(extents: Box | undefined, { parent, space, inDocument }: Position): Space {
  if (!extents || !parent || inDocument) return space;
  const misfit = (scale: number): number => Math.abs(extents.width - parent.width * scale);
  return misfit(space.scale) < misfit(1) ? SCREEN_SPACE : space;
}

/** A page's numbers come in single precision. This is the shortest one that such a number can stand for. */
export function shortestSingle(value: number): number {
  const candidates = Array.from({ length: 9 }, (_, digits) => Number(value.toPrecision(digits + 1)));
  return Number.isInteger(value) ? value : (candidates.find((each) => Math.fround(each) === value) ?? value);
}

/** Older GTK 4 names a nameless widget after its class, and says some labels twice. */
function gtk4Name(name: string): string {
  return /^[A-Z][a-z]+([A-Z][a-z]*)+$/.test(name) ? "" : name.replace(/^(.{1,100}) \1$/, "$1");
}

/** One reading of an application's tree. Every level is asked for at once, so the round trips are few. */
export class TreeReader {
  readonly cuts = new Set<CutReason>();
  readonly #seen = new Set<string>();
  readonly #cached = new Map<string, Basics>();
  readonly #deadline = performance.now() + TIME_LIMIT_MS;
  #nodesRead = 0;

  constructor(
    private readonly application: AccessibleApplication,
    private readonly options: ReadOptions,
  ) {}

  /** Reads a window or a popup. What an earlier call has read is not read again. */
  async read(ref: ObjectRef, area: Box | undefined, floating: boolean): Promise<Element | undefined> {
    if (this.options.includeHidden && this.#cached.size === 0) await this.#fillCache();
    return this.#element(ref, { depth: 0, clip: area, floating, inDocument: false, space: this.options.space });
  }

  /** Whether one object holds a secret, shown or not. Undefined when it has gone too soon to tell. */
  async isSecret(ref: ObjectRef): Promise<boolean | undefined> {
    const [number, basics] = await Promise.all([
      this.application.call<number>(ref, "Accessible", "GetRole").catch(unlessRefused),
      this.#basics(ref, 0).catch(unlessRefused),
    ]);
    const role = (number !== undefined && ROLES[number]) || "unknown";
    // An object that has gone may still tell its role.
    if (!basics || role === "password text") return isSecretByRole(role);
    const other = await this.#otherNames(ref, role, basics);
    return isSecret({ role, name: `${basics.name} ${other.name}`, id: other.id, states: basics.states });
  }

  /** One call describes every object. That pays only when the hidden ones, which are most, are wanted too. */
  async #fillCache(): Promise<void> {
    const cache: ObjectRef = [this.application.busName, "/org/a11y/atspi/cache"];
    const items = await this.application.call<CacheItem[]>(cache, "Cache", "GetItems").catch(unlessRefused);
    for (const [ref, , , , childCount, interfaces, name, role, description, states] of items ?? []) {
      if (typeof childCount !== "number" || childCount < 0) continue;
      this.#cached.set(ref.join(""), { role, name, description, interfaces, childCount, states });
    }
  }

  async #basics(ref: ObjectRef, depth: number, amongPanes = false): Promise<Basics | undefined> {
    const { application } = this;
    const states = await application.call<States>(ref, "Accessible", "GetState");
    // Older GTK 4 marks only windows as showing, and Calc not the panes that hold its frozen rows.
    const showing = has(states, application.toolkit === "gtk4" || amongPanes ? "visible" : "showing");
    if (has(states, "defunct") || !(showing || depth === 0 || this.options.includeHidden)) return undefined;
    const [role, name, interfaces, childCount] = await Promise.all([
      application.call<number>(ref, "Accessible", "GetRole"),
      application.get<string>(ref, "Accessible", "Name"),
      application.call<string[]>(ref, "Accessible", "GetInterfaces"),
      application.get<number>(ref, "Accessible", "ChildCount"),
    ]);
    return { role, name, description: "", interfaces, childCount, states };
  }

  /** What stands in for a missing name. */
  async #otherNames(ref: ObjectRef, role: string, basics: Basics): Promise<{ name: string; id: string }> {
    const { application } = this;
    const property = async (object: ObjectRef, name: string) =>
      (await application.get<string>(object, "Accessible", name).catch(unlessRefused)) ?? "";
    const label = async (): Promise<string> => {
      const relations = await application
        .call<[number, ObjectRef[]][]>(ref, "Accessible", "GetRelationSet")
        .catch(unlessRefused);
      const [target] = relations?.find(([kind]) => kind === LABELLED_BY)?.[1] ?? [];
      return target ? property(target, "Name") : "";
    };
    const [labelName, description, id] = await Promise.all([
      LABELLED_ROLES.has(role) ? label() : "",
      basics.description || property(ref, "Description"),
      property(ref, "AccessibleId"),
    ]);
    return { name: labelName || description.replace(/^<html>.*/s, (markup) => markup.replace(/<[^>]*>/g, "")), id };
  }

  async #liesElsewhere(ref: ObjectRef, position: Position, near: readonly Box[]): Promise<boolean> {
    if (position.depth === 0 || position.amongTabs) return false;
    const extents = await this.application.extents(ref);
    if (!extents || extents.width * extents.height === 0) return false;
    const { space, drift } = position;
    const spaces = [
      shifted(space, drift),
      shifted(space, driftOf("root pane", extents, position)),
      spaceOfPage(extents, position),
    ];
    return !spaces.some((each) => near.some((area) => intersection(area, onScreen(extents, each))));
  }

  async #element(ref: ObjectRef, position: Position, key = ref.join("")): Promise<Element | undefined> {
    const { application, options } = this;
    options.signal.throwIfAborted();
    if (ref[1] === NULL_PATH || this.#seen.has(ref.join(""))) return undefined;
    if (performance.now() > this.#deadline) return this.#cut("time_limit");
    if (options.near && (await this.#liesElsewhere(ref, position, options.near))) return undefined;
    const basics =
      this.#cached.get(ref.join("")) ??
      (await this.#basics(ref, position.depth, position.amongPanes).catch(unlessRefused));
    if (!basics || this.#seen.has(ref.join(""))) return undefined;
    this.#seen.add(ref.join(""));
    if (++this.#nodesRead > MAX_NODES_READ) return this.#cut("element_limit");

    const { childCount } = basics;
    const role = ROLES[basics.role] ?? "unknown";
    const given = position.inDisabled ? without(basics.states, "enabled", "sensitive") : basics.states;
    // Qt calls the current tab focused, wherever the keyboard is.
    const states = application.toolkit === "qt" && role === "page tab" ? renamed(given, "focused", "selected") : given;
    const interfaces = basics.interfaces.map((name) => name.slice(name.lastIndexOf(".") + 1));
    const isLabel = LABEL_ROLES.has(role);
    const gtk4 = application.toolkit === "gtk4";
    const ownName = gtk4 && !isLabel ? gtk4Name(basics.name) : basics.name;
    const isControl = !isLabel && !STRUCTURE_ROLES.has(role) && role !== "separator" && role !== "table cell";
    const isGrid = options.near
      ? childCount > MAX_CHILDREN_NEAR
      : childCount > MAX_MANAGED_CHILDREN && has(states, "managesDescendants");
    const [childRefs, extents, other, actions] = await Promise.all([
      childCount > 0 && !isGrid ? this.#childRefs(ref, childCount) : undefined,
      interfaces.includes("Component") ? application.extents(ref) : undefined,
      LABELLED_ROLES.has(role) || (isControl && !ownName) ? this.#otherNames(ref, role, basics) : undefined,
      interfaces.includes("Action") &&
      !options.near &&
      (options.includeHidden || (!isLabel && !STRUCTURE_ROLES.has(role)))
        ? application.actionNames(ref)
        : [],
    ]);
    const drift = driftOf(role, extents, position);
    const corrected = extents && drift ? { ...extents, x: extents.x + drift.x, y: extents.y + drift.y } : extents;
    const space = role === "document web" ? spaceOfPage(extents, position) : position.space;
    const floating = position.floating || role === "popup menu" || (gtk4 && role === "menu");
    // GTK 4 misplaces what its popovers hold, so their places are unknown.
    const placed = corrected && !(gtk4 && floating && corrected.height > 0) ? onScreen(corrected, space) : undefined;
    const box = placed && (position.clip && !floating ? intersection(placed, position.clip) : placed);
    // In a web page, what has no area may still have children that overflow it.
    const unseen = placed && (!box || box.width * box.height === 0) && !position.inDocument && position.depth > 0;
    if (unseen && !options.includeHidden && !OPENING_ROLES.has(role)) return undefined;

    const name = ownName || other?.name || "";
    const id = other?.id ?? "";
    const secret = isSecret({ role, name: `${ownName} ${other?.name ?? ""}`, id, states });
    const inner: Position = {
      depth: position.depth + 1,
      clip: CLIPPING_ROLES.test(role) && box ? box : position.clip,
      floating: floating || (gtk4 ? role.endsWith("button") && has(states, "expanded") : OPENING_ROLES.has(role)),
      inDocument: position.inDocument || role === "document web",
      space,
      parent: corrected,
      drift,
      amongPanes: drift && (role === "scroll pane" || role === "document spreadsheet"),
      amongTabs: role === "page tab list",
      inDisabled: gtk4 && !has(states, "sensitive"),
    };
    const [text, value, children] = await Promise.all([
      interfaces.includes("Text") && !secret && !options.near
        ? position.inDocument && role === "spin button"
          ? readPageNumber(application, ref)
          : this.#text(ref)
        : undefined,
      interfaces.includes("Value") && !secret && /slider|spin|bar$|dial$/.test(role)
        ? this.#value(ref, position.inDocument)
        : undefined,
      childCount > 0 && !secret ? this.#children({ ref, key, childRefs, extents }, inner) : [],
    ]);
    const where = { box, space: shifted(space, drift), floating, inPage: position.inDocument };
    return { ref, key, role, name, id, states, interfaces, actions, text, value, secret, ...where, children };
  }

  async #value(ref: ObjectRef, inPage: boolean): Promise<number | undefined> {
    const value = await this.application.get<number>(ref, "Value", "CurrentValue").catch(unlessRefused);
    if (!inPage || value === undefined) return value;
    const shown = Number((await this.application.attributes(ref)).valuetext);
    return Math.fround(shown) === value ? shown : shortestSingle(value);
  }

  /** Some toolkits give nothing when the end that is asked for lies past the text's own. */
  async #text(ref: ObjectRef): Promise<string | undefined> {
    const count = await this.application.get<number>(ref, "Text", "CharacterCount").catch(unlessRefused);
    if (!count) return count === 0 ? "" : undefined;
    const end = Math.min(count, this.options.textLimit ?? MAX_VALUE_CHARACTERS + 1);
    return this.application.call<string>(ref, "Text", "GetText", "ii", 0, end).catch(unlessRefused);
  }

  /** Without `childRefs`, the parent has too many children to list. */
  async #children(
    parent: { ref: ObjectRef; key: string; childRefs: ObjectRef[] | undefined; extents: Box | undefined },
    position: Position,
  ): Promise<Element[]> {
    const { ref, childRefs, extents } = parent;
    if (position.depth >= MAX_DEPTH) return this.#cut("depth_limit") ?? [];
    let children: Promise<Element | undefined>[];
    const [wanted] = this.options.near ?? [];
    if (!childRefs && wanted) {
      const { x, y } = inSpace(wanted, shifted(position.space, position.drift));
      const child = await childAt(this.application, ref, x, y);
      children = child ? [this.#element(child, position)] : [];
    } else if (!childRefs) {
      this.#cut("children_limit");
      // Such cells are made anew each time they are asked for, so their place stands in for their identity.
      const cells = extents ? await cellsOnShow(this.application, ref, extents) : [];
      children = cells.map((cell) => this.#element(cell.ref, position, `${parent.key}@${cell.place}`));
    } else {
      children = childRefs.map((child) => this.#element(child, position));
    }
    return (await Promise.all(children)).filter((child) => child !== undefined);
  }

  async #childRefs(ref: ObjectRef, count: number): Promise<ObjectRef[]> {
    const { application } = this;
    if (count <= MAX_CHILDREN) {
      return (await application.call<ObjectRef[]>(ref, "Accessible", "GetChildren").catch(unlessRefused)) ?? [];
    }
    this.#cut("children_limit");
    const first = Array.from({ length: MAX_CHILDREN }, (_, index) =>
      application.call<ObjectRef>(ref, "Accessible", "GetChildAtIndex", "i", index).catch(unlessRefused),
    );
    return (await Promise.all(first)).filter((child) => child !== undefined);
  }

  #cut(reason: CutReason): undefined {
    this.cuts.add(reason);
    return undefined;
  }
}
