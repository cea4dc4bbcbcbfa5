import type { XmlElement } from "../../view";
import { type Budget, LONGEST_STYLE_CHAIN, propertiesCost, textCost } from "./budget";
import {
  attributesOf,
  departures,
  element,
  elementsIn,
  firstIn,
  localName,
  merged,
  onlyKeys,
  type Properties,
  withoutKeys,
} from "./elements";
import { ADDED_BY_WRITER, BUILT_IN_CELL_STYLE, BUILT_IN_CHARACTER_STYLE } from "./named-styles";
import { layered, shownLook, spelledLook } from "./odf-looks";
import { codeOf } from "./odf-number-formats";
import { keyOf, type Look, type ResolvedStyle, type Styles, summaryOf, unlessPlain } from "./odf-styles";
import type { Package } from "./package";
import { pictureOf } from "./pictures";
import { seenOn } from "./text-look";

const UNSEEN =
  /rsid$|^(?:(?:language|country|script|rfc-language-tag|font-style-name|font-family-generic|font-pitch|font-charset)(?:-asian|-complex)?|text-align-source)$/;
/** The properties that name a gradient, a hatching, a dash, an arrow or a picture that is defined elsewhere. */
const DEFINED = /^(?:fill-(?:gradient|hatch|image)-name|opacity-name|stroke-dash|marker-(?:start|end))$/;
const MAIN_PROPERTIES =
  /^(?:font-(?:name|size|weight|style)|text-(?:underline|line-through)-style|color|text-align|margin-(?:top|bottom|left))$/;
const NOTHING: Look = { own: {}, text: {} };

/** The styles of one part, each as all that it shows: its own properties over those of its ancestors. */
export class WholeStyles implements Styles {
  readonly #automatic: Map<string, XmlElement>;
  readonly #named: Map<string, XmlElement>;
  readonly #faces: Map<string, string>;
  readonly #inherited = new Map<string, Look>();
  readonly #resolved = new Map<string, ResolvedStyle>();

  /** `used` gathers the named styles that something has or inherits, over all parts. */
  constructor(
    part: XmlElement | undefined,
    styles: XmlElement | undefined,
    readonly parts: Package,
    readonly budget: Budget,
    readonly used = new Set<string>(),
  ) {
    const automatic = elementsIn(firstIn(part, "automatic-styles"));
    this.#automatic = new Map(automatic.map((style) => [attributesOf(style).name ?? "", style]));
    const named = elementsIn(firstIn(styles, "styles")).filter(
      (each) => "name" in attributesOf(each) || localName(each.name) === "default-style",
    );
    this.#named = new Map(named.map((style) => [keyOf(attributesOf(style).family, attributesOf(style).name), style]));
    const faces = [styles, part].flatMap((root) => elementsIn(firstIn(root, "font-face-decls"))).map(attributesOf);
    this.#faces = new Map(faces.map(({ name = "", "font-family": family = name }) => [name, family]));
  }

  /** A number format, a list's style, a gradient or the like. */
  #definition(name = ""): XmlElement | undefined {
    return name === "" ? undefined : (this.#automatic.get(name) ?? this.#named.get(keyOf("", name)));
  }

  #summary(node: XmlElement): string {
    const { href } = attributesOf(node);
    return href ? Object.values(pictureOf(this.parts, href)).join() : summaryOf(node, this.budget);
  }

  #written(style: XmlElement | undefined): Look {
    const [own, text]: [Properties[], Properties[]] = [[], []];
    for (const group of elementsIn(style).filter(({ name }) => name.endsWith("-properties"))) {
      const nested = elementsIn(group)
        .filter(({ name }) => localName(name) !== "list-style")
        .map((child) => [localName(child.name), this.#summary(child)]);
      const written = Object.entries(attributesOf(group)).map(([key, value]) => {
        const definition = DEFINED.test(key) && this.#definition(value);
        return [key, definition ? this.#summary(definition) : value];
      });
      (localName(group.name) === "text-properties" ? text : own).push(Object.fromEntries([...written, ...nested]));
    }
    const format = this.#definition(attributesOf(style)["data-style-name"]);
    const code = format && { "number-format": codeOf(format, (name) => this.#definition(name)) };
    const spelled = (all: Properties[]) => this.budget.use(spelledLook(withoutKeys(merged(all), UNSEEN), this.#faces));
    return { own: { ...spelled(own), ...code }, text: spelled(text) };
  }

  /** What a named style gives, through its parents but without its family's default. */
  #inheritance(family: string, name: string, depth = 0): Look {
    const key = keyOf(family, name);
    const [known, style] = [this.#inherited.get(key), this.#named.get(key)];
    if (known || !style || name === "" || depth > LONGEST_STYLE_CHAIN) return known ?? NOTHING;
    this.used.add(key);
    // Set first, so that a style which is its own ancestor ends the chain.
    this.#inherited.set(key, NOTHING);
    const look = this.#over(
      this.#inheritance(family, attributesOf(style)["parent-style-name"] ?? "", depth + 1),
      this.#written(style),
    );
    this.#inherited.set(key, look);
    return look;
  }

  #over(under: Look, over: Look): Look {
    return {
      own: this.budget.use({ ...under.own, ...over.own }),
      text: this.budget.use(layered(under.text, over.text)),
    };
  }

  #default(family: string): Look {
    const key = keyOf(family === "presentation" ? "graphic" : family, "");
    return this.#inherited.getOrInsertComputed(`default ${key}`, () => this.#written(this.#named.get(key)));
  }

  #resolve(name: string, usualFamily: string): ResolvedStyle {
    const style = this.#automatic.get(name);
    const given = attributesOf(style);
    const family = given.family ?? usualFamily;
    const parent = (style ? given["parent-style-name"] : name) || (family === "table-cell" ? "Default" : "");
    const stated = this.#over(this.#inheritance(family, parent), this.#written(style));
    const { own, text } = this.#over(this.#default(family), stated);
    const names = departures({
      style: family === "paragraph" ? unlessPlain(parent) : "",
      "master-page": unlessPlain(given["master-page-name"]),
    });
    const shown = { ...shownLook(own), ...onlyKeys(own, /^number-format$/), ...names };
    // A paragraph without a named style follows the shape or the cell that it is in.
    const follows = family === "paragraph" && parent === "";
    return {
      own: shown,
      text: follows ? stated.text : text,
      usualText: follows ? this.#default(family).text : {},
      follows,
      cost: textCost(name) + propertiesCost(shown) + (propertiesCost(stated.text) >> 2),
    };
  }

  use(name: string, family: string): ResolvedStyle {
    const style = this.#resolved.getOrInsertComputed(keyOf(family, name), () => this.#resolve(name, family));
    this.budget.spend(style.cost);
    return style;
  }

  /** The marker of a level of a list, counted from 1. */
  marker(name: string, level: number): Properties {
    const levels = elementsIn(this.#definition(name));
    this.budget.spend(levels.length);
    const style = levels.find((each) => (attributesOf(each).level ?? "1") === String(level));
    if (!style) return {};
    const { href, ...own } = withoutKeys(
      attributesOf(style),
      /^(?:level|style-name|num-list-format|type|show|actuate)$/,
    );
    if (own["start-value"] === "1") delete own["start-value"];
    return this.budget.use({ marker: localName(style.name), ...own, ...(href && pictureOf(this.parts, href)) });
  }

  /** Call it last. A style in use shows in the document, so only the others are spelled out. */
  namedStyles(ofRules: ReadonlySet<string>): XmlElement[] {
    return [...this.#named].flatMap(([key, style]) => {
      const { family = "", name = "", "display-name": shown = name, class: builtIn } = attributesOf(style);
      const isOwn =
        family === "paragraph"
          ? builtIn === undefined
          : family === "text"
            ? !BUILT_IN_CHARACTER_STYLE.test(shown)
            : family === "table-cell" && !BUILT_IN_CELL_STYLE.test(shown) && !ofRules.has(shown);
      const isAdded = family === "paragraph" && ADDED_BY_WRITER.test(shown.replaceAll(" ", ""));
      if (name === "" || isAdded || (!isOwn && family !== "paragraph")) return [];
      const { own, text } = this.used.has(key) ? NOTHING : this.#written(style);
      const all = seenOn("", shownLook({ ...own, ...text }));
      const attributes = isOwn ? all : onlyKeys(all, MAIN_PROPERTIES);
      return isOwn || Object.keys(attributes).length > 0 ? [element("style", { ...attributes, name: shown })] : [];
    });
  }

  /** The name of a cell style, from the one that it is shown by. */
  cellStyleShownAs(shown: string): string {
    this.budget.spend(this.#named.size >> 4);
    return [...this.#named.values()].map(attributesOf).find((each) => each["display-name"] === shown)?.name ?? shown;
  }
}
