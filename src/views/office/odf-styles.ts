import { isElement, type XmlElement } from "../view";
import { attributesOf, departures, elementsIn, firstIn, localName, type Properties, withoutKeys } from "./elements";
import { paragraphDepartures } from "./paragraph";

/** What a style makes of a thing, and of the text in it. */
export interface Look {
  own: Properties;
  text: Properties;
}

const LONGEST_STYLE_CHAIN = 20;
const LONGEST_SUMMARY = 1000;
/** Editing sessions, proofing, and the twins of a property for other scripts, which some commands set and some do not. */
const UNSEEN =
  /rsid$|-(?:asian|complex)$|^(?:language|country|text-align-source|font-style-name|font-family-generic|font-pitch)$/;
const PLAIN_STYLE = /^(?:Standard|Default|standard|)$/;

/** A definition in one line, without its made-up names. */
function summaryOf(node: XmlElement): string {
  const attributes = Object.entries(
    withoutKeys(departures(attributesOf(node)), /name$|^(?:volatile|language|country)$/),
  );
  const parts = [
    ...attributes.map((pair) => pair.join("=")).sort(),
    ...node.children.map((child) => (isElement(child) ? summaryOf(child) : child)),
  ];
  return parts.length > 0 ? `${localName(node.name)}(${parts.join(" ")})`.slice(0, LONGEST_SUMMARY) : "";
}

function lookOf(style: XmlElement | undefined): Look {
  const look: Look = { own: {}, text: {} };
  for (const group of elementsIn(style).filter(({ name }) => name.endsWith("-properties"))) {
    const nested = Object.fromEntries(elementsIn(group).map((child) => [localName(child.name), summaryOf(child)]));
    const side = localName(group.name) === "text-properties" ? "text" : "own";
    look[side] = { ...look[side], ...withoutKeys({ ...attributesOf(group), ...nested }, UNSEEN) };
  }
  return look;
}

const over = (under: Look, { own, text }: Look): Look => ({
  own: { ...under.own, ...own },
  text: { ...under.text, ...text },
});

const keyOf = (family = "", name = ""): string => `${family} ${name}`;

/** The styles of one part. A named style is referred to by name; an automatic one is replaced by what it says. */
export class OdfStyles {
  readonly #automatic: Map<string, XmlElement>;
  readonly #named: Map<string, XmlElement>;
  readonly #inherited = new Map<string, Look>();
  readonly #resolved = new Map<string, Look & { usualText: Properties }>();

  constructor(part: XmlElement | undefined, named: XmlElement | undefined) {
    const automatic = elementsIn(firstIn(part, "automatic-styles"));
    this.#automatic = new Map(automatic.map((style) => [attributesOf(style).name ?? "", style]));
    this.#named = new Map(
      elementsIn(named).map((style) => [keyOf(attributesOf(style).family, attributesOf(style).name), style]),
    );
  }

  /** What a named style gives, through its parents and its family's default, whose name is empty. */
  #inheritance(family: string, name: string, depth = 0): Look {
    return this.#inherited.getOrInsertComputed(keyOf(family, name), () => {
      const style = this.#named.get(keyOf(family, name));
      if (name === "" || depth > LONGEST_STYLE_CHAIN) return lookOf(style);
      return over(this.#inheritance(family, attributesOf(style)["parent-style-name"] ?? "", depth + 1), lookOf(style));
    });
  }

  /** `own` holds only what departs from the named style. `text` is as written, and `usualText` is the named style's. */
  resolve(name: string | undefined, family: string): Look & { usualText: Properties } {
    return this.#resolved.getOrInsertComputed(keyOf(family, name), () => {
      const style = this.#automatic.get(name ?? "");
      const given = attributesOf(style);
      const parent = (style ? given["parent-style-name"] : name) ?? "";
      const [look, usual] = [lookOf(style), this.#inheritance(given.family ?? family, parent)];
      const numbers = given["data-style-name"];
      const numberStyle = numbers && (this.#automatic.get(numbers) ?? this.#named.get(keyOf("", numbers)));
      const own = {
        ...(family === "paragraph" ? paragraphDepartures : departures)(look.own, usual.own),
        ...departures({
          style: PLAIN_STYLE.test(parent) ? "" : parent,
          "master-page": PLAIN_STYLE.test(given["master-page-name"] ?? "") ? "" : (given["master-page-name"] ?? ""),
          "number-format": numberStyle
            ? summaryOf(numberStyle).replace("number-style(number(min-integer-digits=1))", "")
            : "",
          marker: localName(style?.name ?? "") === "list-style" ? localName(elementsIn(style)[0]?.name ?? "") : "",
        }),
      };
      return { own, text: look.text, usualText: usual.text };
    });
  }
}
