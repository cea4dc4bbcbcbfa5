import type { XmlElement } from "../../view";
import { attributesOf, element, elementsIn, firstIn, localName, type Properties } from "./elements";

const USUAL_ROLES: Properties = { bg1: "lt1", tx1: "dk1", bg2: "lt2", tx2: "dk2" };
const NAMED_COLOURS: ReadonlyMap<string, string> = new Map([
  ["black", "000000"],
  ["white", "ffffff"],
  ["windowText", "000000"],
  ["window", "ffffff"],
]);

/** A colour whose lightness is `scale` times what it was, and `offset` more. */
export function relit(hex: string, scale: number, offset: number): string {
  if (!/^[0-9a-f]{6}$/i.test(hex) || !Number.isFinite(scale + offset)) return hex;
  const channels = [...Buffer.from(hex, "hex")].map((byte) => byte / 255);
  const light = (Math.max(...channels) + Math.min(...channels)) / 2;
  const lit = Math.min(Math.max(light * scale + offset, 0), 1);
  const room = (lightness: number): number => 1 - Math.abs(2 * lightness - 1);
  const spread = room(light) === 0 ? 0 : room(lit) / room(light);
  return Buffer.from(channels.map((each) => Math.round((lit + (each - light) * spread) * 255))).toString("hex");
}

const GAMMA = 2.3;

/** A colour mixed with white, of which it keeps the share `tint`, and with black, of which it keeps `shade`. */
function mixed(hex: string, tint: number, shade: number): string {
  if (tint * shade === 1 || !/^[0-9a-f]{6}$/i.test(hex)) return hex;
  const mix = (byte: number): number => 255 * ((1 - (1 - (byte / 255) ** GAMMA) * tint) * shade) ** (1 / GAMMA);
  return Buffer.from(Buffer.from(hex, "hex").map(mix)).toString("hex");
}

/** DrawingML writes a share in thousandths of a percent, or in Strict files with a percent sign. */
export const shareIn = (text: string): number =>
  text.endsWith("%") ? Number.parseFloat(text) / 100 : Number(text) / 100_000;

/** The colours and fonts that a document names by their role. */
export class Theme {
  readonly #colours = new Map<string, string>();
  readonly #fonts: XmlElement | undefined;
  readonly #roles: ReadonlyMap<string, string>;

  /** `roles` is a slide master's map of colours. */
  constructor(root: XmlElement | undefined, roles: Properties = {}) {
    this.#roles = new Map(Object.entries({ ...USUAL_ROLES, ...roles }));
    this.#fonts = firstIn(root, "themeElements", "fontScheme");
    for (const slot of elementsIn(firstIn(root, "themeElements", "clrScheme"))) {
      const { val = "", lastClr } = attributesOf(elementsIn(slot)[0]);
      this.#colours.set(localName(slot.name), (lastClr ?? NAMED_COLOURS.get(val) ?? val).toLowerCase());
    }
  }

  colour(role: string): string | undefined {
    return this.#colours.get(this.#roles.get(role) ?? role);
  }

  /** The family that `+mj-lt` or `minorHAnsi` stands for. */
  font(role: string): string | undefined {
    const group = /^(?:\+mj|major)/.test(role) ? "majorFont" : /^(?:\+mn|minor)/.test(role) ? "minorFont" : "";
    const script = /-ea$|EastAsia$/.test(role) ? "ea" : /-cs$|Bidi$/.test(role) ? "cs" : "latin";
    return attributesOf(firstIn(this.#fonts, group, script)).typeface;
  }

  /** A DrawingML colour or font as what it shows. Any other element is returned as it is. */
  spelledOut(node: XmlElement): XmlElement {
    if (/^a:(?:latin|ea|cs|buFont)$/.test(node.name)) {
      const { typeface = "" } = node.attributes;
      return element(node.name, {
        typeface: typeface[0] === "+" ? (this.font(typeface) ?? typeface) : familyOf(typeface),
      });
    }
    if (!/^a:(?:srgb|scheme|sys|prst)Clr$/.test(node.name)) return node;
    const { val = "", lastClr } = node.attributes;
    const base = node.name === "a:srgbClr" ? val : (this.colour(val) ?? lastClr ?? NAMED_COLOURS.get(val));
    if (base === undefined) return node;
    const share = (name: string, otherwise: string) => shareIn(attributesOf(firstIn(node, name)).val ?? otherwise);
    const others = elementsIn(node).filter(
      ({ name }) => !/^a:(?:lumMod|lumOff|tint|shade)$/.test(name) && !(name === "a:alpha" && share("alpha", "") === 1),
    );
    return element(
      "a:srgbClr",
      {
        val: mixed(
          relit(base, share("lumMod", "100%"), share("lumOff", "0%")),
          share("tint", "100%"),
          share("shade", "100%"),
        ),
      },
      others,
    );
  }
}

/** The first of a list of fonts, without its quotes: the others stand in only where it is missing. */
export const familyOf = (list: string): string => (list.split(/[;,]/)[0] ?? "").trim().replace(/^['"]|['"]$/g, "");
