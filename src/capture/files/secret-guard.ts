import { foldName } from "../../capture-format/application";
import { enclosing } from "../../capture-format/history";
import { SQLITE_LOG } from "../../core/sqlite-files";
import { isWithin } from "../../host/file-tree";
import { dirname, isAbsolute } from "../../host/path";
import type { Variables } from "../../host/programs";
import { physicalPath } from "../../inventory/files";
import { secretByPath } from "../../state/secret-places";
import type { SecretKind } from "../../state/secrets";
import { isHidden, isInTitle, type Sightings } from "../relevance";
import type { Scope } from "../scope";
import type { Screening } from "./copy";

/** A file is withheld for its path, or searched as it is copied, or else kept whatever it holds. */
export type Guarding = { withheld: SecretKind } | { screening?: Screening };

/** The variables by which a user moves a store from its usual place. */
const MOVED_BY: Readonly<Record<string, SecretKind>> = {
  GNUPGHOME: "key_store",
  PASSWORD_STORE_DIR: "key_store",
  HISTFILE: "history",
  NETRC: "credentials",
  PGPASSFILE: "credentials",
  KUBECONFIG: "credentials",
  DOCKER_CONFIG: "credentials",
  CLOUDSDK_CONFIG: "credentials",
  AZURE_CONFIG_DIR: "credentials",
  AWS_SHARED_CREDENTIALS_FILE: "credentials",
  GOOGLE_APPLICATION_CREDENTIALS: "credentials",
};

/** Keeps out of a capture the secrets that are neither selected nor the application's own. */
export class SecretGuard {
  private readonly elsewhere = new Map<string, SecretKind>();
  private readonly ownNames: ReadonlySet<string>;

  constructor(
    private readonly scope: Scope,
    applicationNames: readonly string[],
    env: Variables,
  ) {
    this.ownNames = new Set(applicationNames.map(foldName).filter((name) => name.length > 2));
    for (const [variable, kind] of Object.entries(MOVED_BY))
      for (const path of env[variable]?.split(":").filter(isAbsolute) ?? []) this.addPlace(path, kind);
  }

  /** A store that is a link, as into a folder of dotfiles, lies under another name. */
  noteLink(path: string): void {
    const kind = secretByPath(this.inHome(path)) ?? secretByPath(`${this.inHome(path)}/`);
    if (kind) this.addPlace(path, kind);
  }

  guard(path: string, sightings?: Sightings): Guarding {
    const { home, wholeHome } = this.scope;
    const visible = !isHidden(path, home);
    if (this.isWanted(path) || (visible && isInTitle(path, sightings))) return {};
    const withheld = secretByPath(this.inHome(path)) ?? this.elsewhere.get(enclosing(path, this.elsewhere) ?? "");
    if (withheld) return { withheld };
    // A document may well mention a token, and the export asks about that.
    return { screening: visible && wholeHome ? "keys" : "keys_and_tokens" };
  }

  private isWanted(path: string): boolean {
    const { home, selected, stateDirectories, dconfDatabase } = this.scope;
    const database = path.replace(SQLITE_LOG, "");
    const holds = (root: { path: string }): boolean =>
      root.path !== home && [path, database].some((each) => isWithin(each, root.path));
    return selected.some(holds) || stateDirectories.some(holds) || holds(dconfDatabase) || this.isInOwnFolder(path);
  }

  /** As `~/.mozilla/firefox` is Firefox's, but not `~/.password-store/firefox`. */
  private isInOwnFolder(path: string): boolean {
    if (!this.inHome(path).startsWith(".")) return false;
    const folders = dirname(this.inHome(path)).split("/").slice(0, 4);
    const depth = folders.findIndex((name) => this.ownNames.has(foldName(name)));
    return depth >= 0 && !secretByPath(`${folders.slice(0, depth).join("/")}/`);
  }

  private addPlace(named: string, kind: SecretKind): void {
    const path = physicalPath(named);
    if (!isWithin(this.scope.home, path)) this.elsewhere.set(path, kind);
  }

  private inHome(path: string): string {
    return isWithin(path, this.scope.home) ? path.slice(this.scope.home.length + 1) : path;
  }
}
