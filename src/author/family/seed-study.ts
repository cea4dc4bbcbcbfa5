import { renamedFile } from "../../bundle/variants/renamed-file";
import { mapValue } from "../../bundle/variants/task-texts";
import { holdsWhole, type Rename, renamed } from "../../bundle/variants/whole-words";
import { type ViewSource, viewsOf } from "../../checks/view-source";
import { canonicalJson, type Json } from "../../core/json";
import { type FileTree, memoryTree } from "../../host/file-tree";
import { DCONF_PATH } from "../../state/dconf-database";
import { contentOf } from "../probes/departures";

const SPOT = { role: "standing", file: "", place: "" } as const;

/** The texts, numbers and keys of a view. */
export function textsIn(view: Json): string[] {
  const texts: string[] = [];
  mapValue(view, SPOT, (text) => {
    texts.push(text);
    return text;
  });
  return texts;
}

/** What an archive's view says of an entry's bytes changes with its text. */
const withoutDigests = (view: Json): string =>
  canonicalJson(
    JSON.parse(JSON.stringify(view), (_, node) =>
      node?.sha256 ? { ...node, sha256: undefined, size: undefined } : node,
    ),
  );

/** What a seed holds, read through its views. */
export class SeedStudy {
  readonly paths: string[];
  readonly #views: ViewSource;
  readonly #texts = new Map<string, string[]>();

  constructor(private readonly seed: FileTree) {
    this.paths = seed.list("").paths;
    this.#views = viewsOf(seed);
  }

  textsOf(path: string): string[] {
    return this.#texts.getOrInsertComputed(path, () => {
      const { format, view } = contentOf(this.#views, path);
      return format === "whole" ? [] : [...new Set(textsIn(view))];
    });
  }

  /** Of all files, with their paths. */
  get texts(): string[] {
    return [...this.paths, ...this.paths.flatMap((path) => this.textsOf(path))];
  }

  filesHolding(words: string): string[] {
    return this.paths.filter(
      (path) => holdsWhole(path, words) || this.textsOf(path).some((text) => holdsWhole(text, words)),
    );
  }

  /** Undefined if the file, once rewritten, reads exactly as before but for the name. */
  obstacleTo(rename: Rename, path: string): string | undefined {
    if (holdsWhole(path, rename.from))
      return `It is in the name of the seed's file ${path}, and files are not renamed.`;
    const unsafe = `The seed's ${path} holds it, and cannot be rewritten safely with ${JSON.stringify(rename.to)}.`;
    const reading = this.seed.read(path);
    if (reading.state !== "file" || path === DCONF_PATH) return unsafe;
    try {
      const rewritten = viewsOf(memoryTree(new Map([[path, renamedFile(reading.bytes, [rename])]]), this.seed));
      const wanted = mapValue(contentOf(this.#views, path).view, SPOT, (text) => renamed(text, [rename]));
      return withoutDigests(contentOf(rewritten, path).view) === withoutDigests(wanted) ? undefined : unsafe;
    } catch {
      // An archive or a database that refuses the change is as unsafe as one that reads otherwise.
      return unsafe;
    }
  }
}
