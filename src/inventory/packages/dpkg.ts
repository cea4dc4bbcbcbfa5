import { inPhysicalFolder, linkChain } from "../files";
import { ask, NoAnswer, type Tools } from "../tools";

export interface InstalledPackage {
  name: string;
  version: string;
  architecture: string;
}

/** An owner is spelled as dpkg does: `name`, or `name:architecture` where several can be installed. */
export function bareName(owner: string): string {
  return owner.replace(/:.*/, "");
}

/** Every name that dpkg may know a file by, nearest first: through alternatives, and on both sides of a merged /usr. */
function spellings(path: string): string[] {
  const all = linkChain(path).flatMap((hop) => {
    const physical = inPhysicalFolder(hop);
    const unmerged = physical.replace(/^\/usr\//, "/");
    return [hop, physical, ...(inPhysicalFolder(unmerged) === physical ? [unmerged] : [])];
  });
  // dpkg's file lists are lines of text, so a name with a newline is in none of them.
  return [...new Set(all)].filter((spelling) => !spelling.includes("\n"));
}

function parseSearch(output: string): Map<string, string> {
  const owners = new Map<string, string>();
  const diverters = new Map<string, string>();
  for (const line of output.split("\n")) {
    const [, subject, path] = /^(.*?): (\/.*)$/.exec(line) ?? [];
    if (subject === undefined || path === undefined) continue;
    const diverter = /^diversion by (\S+) from$/.exec(subject)?.[1];
    if (diverter) diverters.set(path, diverter);
    if (/^(local )?diversion /.test(subject)) continue;
    const listed = subject.split(", ");
    owners.set(path, listed.find((owner) => bareName(owner) === diverters.get(path)) ?? listed[0] ?? subject);
  }
  return owners;
}

/** The owner of each path that has one, from a single search. */
export async function findOwners(tools: Tools, paths: readonly string[]): Promise<Map<string, string>> {
  const asked = new Map(paths.map((path) => [path, spellings(path)]));
  const patterns = [...new Set([...asked.values()].flat())].map((path) => path.replace(/[*?[\\]/g, "\\$&"));
  if (patterns.length === 0) return new Map();
  const someAreUnowned = (exitCode: number, stderr: string) => exitCode === 1 && stderr.includes("no path found");
  const listed = parseSearch(await ask(tools, ["dpkg-query", "--search", ...patterns], someAreUnowned));
  const owners = new Map<string, string>();
  for (const [path, names] of asked) {
    const owner = names.map((name) => listed.get(name)).find(Boolean);
    if (owner) owners.set(path, owner);
  }
  return owners;
}

export async function describeInstalled(tools: Tools, owner: string): Promise<InstalledPackage> {
  const format = ["Package", "Version", "Architecture"].map((field) => `\${${field}}\n`).join("");
  const output = await ask(tools, ["dpkg-query", "--show", `--showformat=${format}`, owner]);
  const [name, version, architecture] = output.split("\n");
  if (!name || !version || !architecture) throw new NoAnswer(`dpkg-query gave no version for ${owner}`);
  return { name, version, architecture };
}

export async function listFiles(tools: Tools, owner: string): Promise<string[]> {
  const output = await ask(tools, ["dpkg-query", "--listfiles", owner]);
  return output.split("\n").filter((line) => line.startsWith("/"));
}
