import { Unviewable, type XmlElement, type XmlView, type ZipEntry, type ZipView } from "../../view";
import { element, elementsIn, localName } from "./elements";
import { withUsualPrefixes } from "./namespaces";

export interface Resolved {
  document: XmlElement;
  /** OpenDocument's headers, footers and page sizes, and what a presentation's masters draw on its slides. */
  pageStyles?: XmlElement;
  /** The styles that the document offers, where its content does not show what they are. */
  namedStyles?: XmlElement;
}

/** The entries of an archive, and which of them the resolved document has not taken in. */
export class Package {
  readonly #entries: Map<string, ZipEntry>;
  readonly #spellings: Map<string, string>;
  /** What is left of each entry. Of two with one name, the last is read and the first stays. */
  readonly #rest: Map<ZipEntry, ZipEntry>;
  readonly #roots = new Map<XmlElement, XmlElement>();

  constructor({ entries }: ZipView) {
    this.#entries = new Map(entries.map((entry) => [entry.name, entry]));
    this.#spellings = new Map(entries.map(({ name }) => [name.toLowerCase(), name]));
    this.#rest = new Map(entries.map((entry) => [entry, entry]));
  }

  get rest(): ZipEntry[] {
    return [...this.#rest.values()];
  }

  entry(name: string): ZipEntry | undefined {
    return this.#entries.get(name);
  }

  /** The entry that a reference means. It may be in another case, and have `%20` for a space. */
  nameOf(reference: string): string {
    if (this.#entries.has(reference)) return reference;
    const plain = reference.replace(/(?:%[0-9a-f]{2})+/gi, (run) =>
      Buffer.from(run.replaceAll("%", ""), "hex").toString(),
    );
    return this.#spellings.get(reference.toLowerCase()) ?? this.#spellings.get(plain.toLowerCase()) ?? reference;
  }

  /** Undefined for a part that is absent or is no XML. One that is damaged is an error. */
  root(name: string): XmlElement | undefined {
    const entry = this.#entries.get(name);
    if (entry?.error && /\.(?:xml|rels)$/i.test(name))
      throw new Unviewable(entry.error.code, `Its part ${name} cannot be read. ${entry.error.message}`);
    const root = entry?.format === "xml" ? (entry.view as XmlView | null)?.root : undefined;
    return root && this.#roots.getOrInsertComputed(root, () => withUsualPrefixes(root));
  }

  /** A part without which the document would seem to hold less than it does. */
  required(name: string): XmlElement {
    const root = this.root(name);
    if (root) return root;
    throw new Unviewable("malformed", `Its part ${name} is ${this.#entries.has(name) ? "not XML" : "missing"}.`);
  }

  hashOf(name: string): string {
    return this.#entries.get(name)?.sha256 ?? "";
  }

  /** An entry that is damaged stays, so that its damage is seen. */
  leaveOut(name: string): void {
    const entry = this.#entries.get(name);
    if (entry && !entry.error) this.#rest.delete(entry);
  }

  /** What stays of an entry is another tree. */
  replace(name: string, root: XmlElement): void {
    const entry = this.#entries.get(name);
    if (entry) this.#rest.set(entry, { ...entry, view: { root, truncated: false } });
  }

  /** Empties the other children of an entry's root. Each keeps its place, so a pointer reads the same with or without them. */
  keepOnly(name: string, child: string): void {
    const root = this.root(name);
    if (!root) return;
    const children = elementsIn(root).map((each) => (localName(each.name) === child ? each : element(each.name)));
    this.replace(name, { ...root, children });
  }
}
