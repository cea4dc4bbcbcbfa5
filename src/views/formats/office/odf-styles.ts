import type { XmlElement } from "../../view";
import { type Budget, LONGEST_STYLE_CHAIN, propertiesCost, textCost } from "./budget";
import {
  attributesOf,
  departures,
  elementsIn,
  firstIn,
  localName,
  merged,
  type Properties,
  withoutKeys,
} from "./elements";
import { paragraphDepartures } from "./paragraph";

/** What a style makes of a thing, and of the text in it. */
export interface Look {
  own: Properties;
  text: Properties;
}

/** `text` lies over `usualText`. A paragraph that `follows` has the text properties of its shape between the two. */
export type ResolvedStyle = Look & { usualText: Properties; follows?: boolean; cost: number };

export interface Styles {
  use(name: string, family: string): ResolvedStyle;
}

/** Editing sessions, proofing, and the twins of a property for other scripts, which some commands set and some do not. */
const UNSEEN =
  /rsid$|-(?:asian|complex)$|^(?:language|country|text-align-source|font-style-name|font-family-generic|font-pitch)$/;
const GENERAL_NUMBERS = "number-style(number(min-integer-digits=1))";

export const unlessPlain = (name = ""): string => (/^(?:Standard|Default|standard)$/.test(name) ? "" : name);

export const keyOf = (family = "", name = ""): string => `${family} ${name}`;

/** A definition in one line, without its made-up names. */
export function summaryOf(node: XmlElement, budget: Budget): string {
  const attributes = withoutKeys(departures(attributesOf(node)), /name$|^(?:volatile|language|country)$/);
  const pairs = Object.entries(attributes).map((pair) => pair.join("="));
  const parts = [
    ...pairs.sort(),
    ...node.children.map((each) => (typeof each === "string" ? each : summaryOf(each, budget))),
  ];
  const summary = parts.length > 0 ? `${localName(node.name)}(${parts.join(" ")})` : "";
  budget.spend(textCost(summary));
  return summary;
}

/** The styles of one part, as they are stated. A named style is referred to by name; an automatic one is replaced by what it says. */
export class StatedStyles implements Styles {
  readonly #automatic: Map<string, XmlElement>;
  readonly #named: Map<string, XmlElement>;
  readonly #inherited = new Map<string, Look>();
  readonly #resolved = new Map<string, ResolvedStyle>();
  readonly #numberFormats = new Map<string, string>();

  constructor(
    part: XmlElement | undefined,
    named: XmlElement | undefined,
    readonly budget: Budget,
  ) {
    const automatic = elementsIn(firstIn(part, "automatic-styles"));
    this.#automatic = new Map(automatic.map((style) => [attributesOf(style).name ?? "", style]));
    this.#named = new Map(
      elementsIn(named).map((style) => [keyOf(attributesOf(style).family, attributesOf(style).name), style]),
    );
  }

  #look(style: XmlElement | undefined): Look {
    const [own, text]: [Properties[], Properties[]] = [[], []];
    for (const group of elementsIn(style).filter(({ name }) => name.endsWith("-properties"))) {
      const nested = Object.fromEntries(
        elementsIn(group).map((child) => [localName(child.name), summaryOf(child, this.budget)]),
      );
      (localName(group.name) === "text-properties" ? text : own).push(attributesOf(group), nested);
    }
    return { own: withoutKeys(merged(own), UNSEEN), text: withoutKeys(merged(text), UNSEEN) };
  }

  /** What a named style gives, through its parents and its family's default, whose name is empty. */
  #inheritance(family: string, name: string, depth = 0): Look {
    const key = keyOf(family, name);
    const known = this.#inherited.get(key);
    if (known) return known;
    const style = this.#named.get(key);
    const { own, text } = this.#look(style);
    // Set first, so that a style which is its own ancestor ends the chain.
    this.#inherited.set(key, { own, text });
    if (name === "" || depth > LONGEST_STYLE_CHAIN) return { own, text };
    const under = this.#inheritance(family, attributesOf(style)["parent-style-name"] ?? "", depth + 1);
    const look = { own: this.budget.use({ ...under.own, ...own }), text: this.budget.use({ ...under.text, ...text }) };
    this.#inherited.set(key, look);
    return look;
  }

  #numberFormat(name: string): string {
    return this.#numberFormats.getOrInsertComputed(name, () => {
      const style = name === "" ? undefined : (this.#automatic.get(name) ?? this.#named.get(keyOf("", name)));
      return style ? summaryOf(style, this.budget).replace(GENERAL_NUMBERS, "") : "";
    });
  }

  #resolve(name: string, family: string): ResolvedStyle {
    const style = this.#automatic.get(name);
    const given = attributesOf(style);
    const parent = style ? (given["parent-style-name"] ?? "") : name;
    const [look, usual] = [this.#look(style), this.#inheritance(given.family ?? family, parent)];
    const own = {
      ...(family === "paragraph" ? paragraphDepartures : departures)(look.own, usual.own),
      ...departures({
        style: unlessPlain(parent),
        "master-page": unlessPlain(given["master-page-name"]),
        "number-format": this.#numberFormat(given["data-style-name"] ?? ""),
        marker: localName(style?.name ?? "") === "list-style" ? localName(elementsIn(style)[0]?.name ?? "") : "",
      }),
    };
    const cost = textCost(name) + propertiesCost(own) + propertiesCost(look.text);
    return { own, text: look.text, usualText: usual.text, cost };
  }

  use(name: string, family: string): ResolvedStyle {
    const style = this.#resolved.getOrInsertComputed(keyOf(family, name), () => this.#resolve(name, family));
    this.budget.spend(style.cost);
    return style;
  }
}
