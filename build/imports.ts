import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

export interface Import {
  /** Relative to the same folder as the importing file's own path. */
  file: string;
  /** The names between the braces. A whole module, as `import("./x")` gives it, has none. */
  names: string[];
}

/** A pattern and not the transpiler's scanner, which leaves out type-only imports. */
const RELATIVE_IMPORT = /(?:\{([^{}]*)\} )?(?:from|import|require)[ (]\s*"(\.[^"]*)"/g;

/** The project's own files that `file` imports, for their values or only their types, at once or when needed. */
export function importsOf(file: string): Import[] {
  return [...readFileSync(file, "utf8").matchAll(RELATIVE_IMPORT)].map(([, names = "", specifier = ""]) => {
    const path = join(dirname(file), specifier);
    return { file: existsSync(`${path}.ts`) ? `${path}.ts` : path, names: names.match(/\w+/g) ?? [] };
  });
}
