import type { XmlElement, XmlView, ZipEntry, ZipView } from "../../view";
import { element, elementsIn, localName } from "./elements";

export interface Resolved {
  document: XmlElement;
  /** OpenDocument keeps its headers, footers and page sizes apart from the text. */
  pageStyles?: XmlElement;
}

/** The entries of an archive, and which of them the resolved document has not taken in. */
export class Package {
  readonly #entries: Map<string, ZipEntry>;
  /** What is left of each entry. Of two with one name, the last is read and the first stays. */
  readonly #rest: Map<ZipEntry, ZipEntry>;

  constructor({ entries }: ZipView) {
    this.#entries = new Map(entries.map((entry) => [entry.name, entry]));
    this.#rest = new Map(entries.map((entry) => [entry, entry]));
  }

  get rest(): ZipEntry[] {
    return [...this.#rest.values()];
  }

  root(name: string): XmlElement | undefined {
    const entry = this.#entries.get(name);
    return entry?.format === "xml" ? (entry.view as XmlView | null)?.root : undefined;
  }

  hashOf(name: string): string {
    return this.#entries.get(name)?.sha256 ?? "";
  }

  /** An entry that is damaged stays, so that its damage is seen. */
  leaveOut(name: string): void {
    const entry = this.#entries.get(name);
    if (entry && !entry.error) this.#rest.delete(entry);
  }

  /** Empties the other children of an entry's root. Each keeps its place, so a pointer reads the same with or without them. */
  keepOnly(name: string, child: string): void {
    const [entry, root] = [this.#entries.get(name), this.root(name)];
    if (!entry || !root) return;
    const children = elementsIn(root).map((each) => (localName(each.name) === child ? each : element(each.name)));
    this.#rest.set(entry, { ...entry, view: { root: { ...root, children }, truncated: false } });
  }
}
