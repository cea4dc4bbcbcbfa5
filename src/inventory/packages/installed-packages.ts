import { ask, type Tools } from "../tools";

/** One alternative of a dependency, such as `libgl1 (>= 1.2)`, or one name that a package provides. */
export interface Relation {
  name: string;
  constraint?: { operator: string; version: string };
}

export interface DatabaseEntry {
  name: string;
  version: string;
  /** The source package that it was built from. */
  source: string;
  /** Every system has it. */
  essential: boolean;
  /** Each entry of Pre-Depends and Depends, as its alternatives. */
  dependencies: Relation[][];
  provides: Relation[];
}

/** The installed packages of one architecture, and those for all architectures, by name. */
export type InstalledPackages = ReadonlyMap<string, DatabaseEntry>;

const RELATION = /^\s*([^\s(:[<]+)(?::[\w-]+)?\s*(?:\(\s*([<=>]+)\s*([^\s)]+))?/;
const FIELDS =
  "db:Status-Status Architecture Package Version source:Package Essential Pre-Depends Depends Provides".split(" ");

export function parseRelations(field: string): Relation[][] {
  const parse = (text: string): Relation[] => {
    const [, name, operator, version] = RELATION.exec(text) ?? [];
    return name ? [{ name, ...(operator && version && { constraint: { operator, version } }) }] : [];
  };
  return field
    .split(",")
    .map((entry) => entry.split("|").flatMap(parse))
    .filter((alternatives) => alternatives.length > 0);
}

export async function listInstalled(tools: Tools, architecture: string): Promise<InstalledPackages> {
  const format = `${FIELDS.map((field) => `\${${field}}`).join("\t")}\n`;
  const installed = new Map<string, DatabaseEntry>();
  for (const line of (await ask(tools, ["dpkg-query", "--show", `--showformat=${format}`])).split("\n")) {
    const [status = "", builtFor, name = "", version = "", source = "", essential, before, depends, provides = ""] =
      line.split("\t");
    if (["not-installed", "config-files"].includes(status) || (builtFor !== architecture && builtFor !== "all"))
      continue;
    const dependencies = parseRelations(`${before},${depends}`);
    installed.set(name, {
      name,
      version,
      source,
      essential: essential === "yes",
      dependencies,
      provides: parseRelations(provides).flat(),
    });
  }
  return installed;
}

/**
 * `roots` and what they depend on, directly or not, as far as `follows` lets the walk go. Only a dependency's first
 * name counts, since apt tries that first: it may well choose another provider than the one installed here.
 */
export function withDependencies(
  installed: InstalledPackages,
  roots: Iterable<string>,
  follows: (name: string) => boolean = () => true,
): Set<string> {
  const reached = new Set(roots);
  for (const name of reached) {
    for (const [first] of installed.get(name)?.dependencies ?? []) {
      if (first && installed.has(first.name) && follows(first.name)) reached.add(first.name);
    }
  }
  return reached;
}
