import { MAX_DEPTH, MAX_PARTS, tooDeep } from "../../limits";
import { Unviewable, type XmlNode } from "../../view";
import type { Properties } from "./elements";

export const LONGEST_STYLE_CHAIN = 20;

const BYTES_PER_PART = 32;
const PARTS_PER_ELEMENT = 4;

export const textCost = (text: string): number => Math.floor(Buffer.byteLength(text) / BYTES_PER_PART);

export function propertiesCost(properties: Properties): number {
  let [count, bytes] = [0, 0];
  for (const [key, value] of Object.entries(properties)) {
    count++;
    bytes += Buffer.byteLength(key) + Buffer.byteLength(value);
  }
  return count + Math.floor(bytes / BYTES_PER_PART);
}

export function nodesCost(nodes: readonly XmlNode[]): number {
  let cost = 0;
  for (const node of nodes) {
    if (typeof node === "string") cost += 1 + textCost(node);
    else cost += PARTS_PER_ELEMENT + propertiesCost(node.attributes) + nodesCost(node.children);
  }
  return cost;
}

/**
 * What resolving one file may still cost. Whatever a file spells once and uses often is paid for at each use.
 */
export class Budget {
  spent = 0;
  #depth = 0;

  spend(cost: number): void {
    this.spent += cost;
    if (this.spent > MAX_PARTS) {
      const message = `Its repeats and references resolve to more than ${MAX_PARTS / 1e6} million parts.`;
      throw new Unviewable("limit_exceeded", message);
    }
  }

  /** Pays for one use of some properties. */
  use(properties: Properties): Properties {
    this.spend(propertiesCost(properties));
    return properties;
  }

  /** Each part is within the limit on nesting, but a chain of parts need not be. */
  descend(): void {
    if (++this.#depth > MAX_DEPTH) throw tooDeep();
  }

  ascend(): void {
    this.#depth--;
  }
}
