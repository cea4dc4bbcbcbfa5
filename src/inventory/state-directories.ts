import type { ApplicationPackage } from "../capture-format/application";
import { applicationSubtrees } from "../capture-format/dconf-subtrees";
import { basename, dirname, isAbsolute, join } from "../host/path";
import type { Variables } from "../host/programs";
import { bytesOf, isFolder, namesIn } from "./files";
import { dataFolders, xdgFolders } from "./xdg";

/** Adds each folder that is present beside a candidate under the same name in another letter case. */
export function withCaseTwins(candidates: readonly string[]): string[] {
  const twins = [...Map.groupBy(candidates, (path) => dirname(path))].flatMap(([folder, siblings]) => {
    const wanted = new Set(siblings.map((path) => basename(path).toLowerCase()));
    return namesIn(folder)
      .filter((name) => wanted.has(name.toLowerCase()))
      .map((name) => join(folder, name))
      .filter(isFolder);
  });
  return [...new Set([...candidates, ...twins])].sort();
}

/** Where an application with these names would keep its state. `env` is the one that it starts with. */
export function stateDirectoryCandidates(
  names: readonly string[],
  installed: ApplicationPackage,
  env: Variables,
  userHome: string,
): string[] {
  const home = env.HOME && isAbsolute(env.HOME) ? env.HOME : userHome;
  const xdg = xdgFolders(env, home);
  const shared = Object.values(xdg);
  const candidates = names
    .filter((name) => !/^\.*$|[/\0]/.test(name))
    .flatMap((name) => [
      ...shared.map((folder) => join(folder, name)),
      join(home, `.${name}`),
      join(xdg.config, `${name.toLowerCase()}rc`),
      join(xdg.config, `${name}rc`),
    ]);
  if (installed.kind === "flatpak") candidates.push(join(home, ".var/app", installed.name));
  if (installed.kind === "snap") candidates.push(join(home, "snap", installed.name));
  // A program named "config" or "local" does not own everybody's folder.
  return withCaseTwins(candidates).filter((path) => !shared.some((folder) => `${folder}/`.startsWith(`${path}/`)));
}

/** The subtrees of dconf that the installed GSettings schemas give to an application with these names. */
export function declaredSubtrees(names: string[], env: Variables, home: string): string[] {
  const schemas = dataFolders(env, home, "glib-2.0/schemas").flatMap((folder) =>
    namesIn(folder).flatMap((name) => (name.endsWith(".gschema.xml") ? join(folder, name) : [])),
  );
  const paths = schemas.flatMap((file) => String(bytesOf(file) ?? "").match(/(?<=\spath=["'])\/[^"']*/g) ?? []);
  return applicationSubtrees(paths, { names });
}
