import type { XmlElement } from "../../view";

const MADE_UP = /(?:__RefHeading_|__RefNumPara_|_Toc|_Ref)[A-Za-z_]*[0-9][0-9_]*/g;

/** The bookmarks that a table of contents or a cross-reference makes have random names. They are counted instead. */
export class Anchors {
  readonly #numbers = new Map<string, number>();

  counted(node: XmlElement): XmlElement {
    const counted = (name: string): string => `_anchor${this.#numbers.getOrInsert(name, this.#numbers.size + 1)}`;
    const attributes = Object.entries(node.attributes).map(([key, value]) => {
      const isLocal = key !== "href" || value.startsWith("#");
      return [key, isLocal ? value.replace(MADE_UP, counted) : value];
    });
    return { ...node, attributes: Object.fromEntries(attributes) };
  }
}
