import { PYTHON_MODULES } from "./python-modules";

const DOCSTRING = /^"""[\s\S]*?"""\n/;
/** A top-level import, on one line or in parentheses. */
const IMPORT = /^(?:import [^\n]+|from (\S+) import (?:\([^)]*\)[^\n]*|[^\n]+))\n/gm;
const DEFINITION = /^(?:(?:async )?def (\w+)|class (\w+)|(\w+(?:, \w+)*)(?:: [^=\n]+)? = )/gm;

/** A Python string literal of `value` as JSON. It is pure ASCII, in which the two languages' escapes mean the same. */
function jsonLiteral(value: unknown): string {
  const json = JSON.stringify(value).replace(
    /[\x7f-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return JSON.stringify(json);
}

function refuseSharedNames(bodies: ReadonlyMap<string, string>): void {
  const owners = new Map<string, string>();
  for (const [module, body] of bodies) {
    for (const [, ...groups] of body.matchAll(DEFINITION)) {
      for (const name of groups.join("").split(", ")) {
        const owner = owners.get(name) ?? module;
        if (owner !== module) throw new Error(`The Python modules ${owner} and ${module} both define ${name}.`);
        owners.set(name, module);
      }
    }
  }
}

/**
 * One Python file from the module `entry` and all that it imports, each after its own imports. Modules import each other
 * only as `from rea_x import a, b`, at the top level, and no two may define the same name. For each key of `data`, the
 * line `KEY: str = ""` gets the value as JSON text.
 */
export function bundlePython(
  entry: string,
  extraModules: Readonly<Record<string, string>> = {},
  data: Readonly<Record<string, unknown>> = {},
): string {
  const modules = { ...PYTHON_MODULES, ...extraModules };
  const imports = new Set<string>();
  const bodies = new Map<string, string>();
  const include = (name: string): void => {
    const source = modules[name];
    if (source === undefined) throw new Error(`There is no Python module ${name}.`);
    if (bodies.has(name)) return;
    const body = source.replace(DOCSTRING, "").replace(IMPORT, (statement, from: string | undefined) => {
      if (from?.startsWith("rea_")) include(from);
      else imports.add(statement);
      return "";
    });
    bodies.set(name, body.trim());
  };
  include(entry);
  refuseSharedNames(bodies);
  const sections = [...bodies].map(([name, body]) => `# ---- ${name} ----\n\n${body}\n`);
  const source = [
    `${DOCSTRING.exec(modules[entry] ?? "")?.[0] ?? ""}\n${[...imports].sort().join("")}`,
    ...sections,
  ].join("\n\n");
  const unplaced = new Set(Object.keys(data));
  const filled = source.replace(/^(\w+): str = ""$/gm, (line, name: string) =>
    unplaced.delete(name) ? `${name}: str = ${jsonLiteral(data[name])}` : line,
  );
  if (unplaced.size > 0) throw new Error(`No Python module has a place for ${[...unplaced].join(", ")}.`);
  return filled;
}
