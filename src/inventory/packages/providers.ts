import type { DpkgPackage } from "../../capture-format/application";
import { ask, type Tools } from "../tools";
import type { InstalledPackages, Relation } from "./installed-packages";

/** Roles that the desktop itself fills. Their provider here, such as gnome-shell, is no part of the application. */
const SESSION_ROLES = new Set([
  "dbus-session-bus",
  "logind",
  "notification-daemon",
  "polkit-1-auth-agent",
  "x-session-manager",
  "x-window-manager",
  "xdg-desktop-portal-backend",
  "xserver",
]);

interface Candidate {
  name: string;
  /** Its own version, or the one that it provides the name in. */
  version: string | undefined;
  relation: Relation;
}

/** The packages of that very name come first, in the dependency's order, and then those that provide one. */
function candidatesFor(alternatives: readonly Relation[], installed: InstalledPackages): Candidate[] {
  const named = alternatives.flatMap((relation) => {
    const found = installed.get(relation.name);
    return found ? [{ name: found.name, version: found.version, relation }] : [];
  });
  const providing = alternatives.flatMap((relation) =>
    [...installed.values()].flatMap(({ name, provides }) =>
      provides
        .filter((provided) => provided.name === relation.name)
        .map(({ constraint }) => ({ name, version: constraint?.version, relation })),
    ),
  );
  return [...named, ...providing];
}

async function satisfies(tools: Tools, { version, relation: { constraint } }: Candidate): Promise<boolean> {
  if (!constraint) return true;
  if (version === undefined) return false;
  let holds = true;
  await ask(tools, ["dpkg", "--compare-versions", version, constraint.operator, constraint.version], (exitCode) => {
    holds = false;
    return exitCode === 1;
  });
  return holds;
}

async function chooseAmong(tools: Tools, candidates: readonly Candidate[]): Promise<Candidate | undefined> {
  // dpkg has checked that something satisfies the dependency, so a lone candidate does.
  if (candidates.length === 1) return candidates[0];
  for (const candidate of candidates) if (await satisfies(tools, candidate)) return candidate;
  return undefined;
}

/** The dependencies of an installed package that something other than their first name satisfies here. */
export async function findProviders(
  tools: Tools,
  name: string,
  installed: InstalledPackages,
): Promise<DpkgPackage["providers"]> {
  const providers: DpkgPackage["providers"] = [];
  for (const alternatives of installed.get(name)?.dependencies ?? []) {
    if (alternatives.some((relation) => SESSION_ROLES.has(relation.name))) continue;
    const wanted = alternatives[0]?.name;
    const chosen = await chooseAmong(tools, candidatesFor(alternatives, installed));
    if (wanted && chosen && chosen.name !== wanted && chosen.name !== name) {
      providers.push({ wanted, installed: chosen.name });
    }
  }
  return providers;
}
