import { readFileSync } from "node:fs";
import { homeRespellings } from "../../bundle/home-spelling";
import type { Application } from "../../capture-format/application";
import { applicationSubtrees } from "../../capture-format/dconf-subtrees";
import { messageOf, refusal } from "../../core/errors";
import { SANDBOX_HOME } from "../../desktop/sandbox";
import { withComputerHome } from "../../export/seed/seed-content";
import { listed } from "../../export/wording";
import { type FileTree, isWithin } from "../../host/file-tree";
import { isAbsolute, join, relative, resolve } from "../../host/path";
import { systemPath } from "../../host/path-bytes";
import { createPrivateFile, makePrivateFolder } from "../../host/private-files";
import { homeFolder } from "../../host/settings";
import { isFile, isFolder, physicalPath } from "../../inventory/files";
import { compileDconf, DCONF_PATH } from "../../state/dconf-database";
import { dconfFolders, keysWithin } from "../../state/dconf-keys";
import { forgetDocuments } from "../../state/forgetting/forget-documents";
import { withoutKeysNaming } from "../../state/forgetting/forgetful-home";
import { isPlaceOfCopies } from "../../state/forgetting/private-names";
import { ownedPathsOf } from "../../state/owned-paths";
import { withoutRecoveryKeys, withoutRecoveryRecords } from "../../state/recovery-records";
import { dumpDconf } from "../../views/formats/dconf";
import { withRemindersPutOff } from "../session/reminders";
import { documentPathOf, Sources } from "./sources";

export interface HomeRequest {
  /** From `--home`. */
  home?: string | undefined;
  files: readonly string[];
  allowPrivate: readonly string[];
}

export const isOwnHome = (folder: string | undefined): boolean =>
  !!folder && physicalPath(resolve(folder)) === physicalPath(homeFolder(process.env));

function dconfKeysIn(home: string): string {
  const database = join(home, DCONF_PATH);
  try {
    return isFile(database) ? withoutRecoveryKeys(dumpDconf(readFileSync(systemPath(database)))) : "";
  } catch (error) {
    const remedy = "Install the package dconf-cli, or leave that file out.";
    throw refusal("file_unreadable", `${database} cannot be read: ${messageOf(error)}`, remedy);
  }
}

/** What `--home` and `--file` put into the starting home. Making one refuses bad input, and writes nothing. */
export class GivenHome {
  /** The paths in the home of what `--file` named. */
  readonly documents: string[];
  private readonly sources = new Sources();
  private readonly folder: string | undefined;
  private readonly keyfile: string = "";
  private readonly settingsFolders: string[] = [];
  private readonly notes: string[] = [];

  /** `application` is given when `--home` is the user's own home, from which only its settings are taken. */
  constructor(
    private readonly request: HomeRequest,
    application?: Application,
  ) {
    const { home } = request;
    if (home !== undefined && (home === "" || !isFolder(resolve(home)))) {
      throw refusal("folder_not_found", `--home ${home} is not a folder.`, "Name a folder that exists.");
    }
    if (application) {
      const ownHome = homeFolder(process.env);
      this.folder = ownHome;
      this.settingsFolders = this.sources.addWithin(ownHome, application.state_directories);
      const keys = dconfKeysIn(ownHome);
      this.keyfile = keysWithin(keys, applicationSubtrees(dconfFolders(keys), application));
      this.notes.push(`--home is your own home, so only the settings of ${application.name} were taken from it.`);
    } else if (home !== undefined) {
      this.folder = resolve(home);
      this.requireNarrow("--home", this.folder);
      this.sources.add(this.folder, "");
      this.sources.files.delete(DCONF_PATH);
      this.keyfile = dconfKeysIn(this.folder);
    }
    for (const file of request.files) if (file !== "") this.requireNarrow("--file", resolve(file));
    this.documents = this.sources.addDocuments(request.files, this.folder);
  }

  private requireNarrow(flag: string, path: string): void {
    if (!isWithin(physicalPath(homeFolder(process.env)), physicalPath(path))) return;
    const message = `${flag} ${path} holds your whole home, which would go into the bundle.`;
    throw refusal("home_too_large", message, "Give only the files that the task needs.");
  }

  /** `--allow-private` as paths in the home. The user may also name a file by where it comes from. */
  get allowedPrivate(): string[] {
    const { allowPrivate, files } = this.request;
    const origins = files.map((file) => [resolve(file), documentPathOf(file)] as const);
    if (this.folder) origins.push([this.folder, ""]);
    return allowPrivate.flatMap((named) => [
      ...(isAbsolute(named) ? [] : [named]),
      ...origins.flatMap(([from, path]) =>
        named !== "" && isWithin(resolve(named), from) ? join(path, relative(from, resolve(named))) : [],
      ),
    ]);
  }

  private isSettings(path: string): boolean {
    return path.startsWith(".") || this.settingsFolders.some((folder) => isWithin(path, folder));
  }

  /** Fills the folder `home`. Settings lose the names of other documents, as in an export. Gives notes for the user. */
  lay(home: string): string[] {
    const { files, folders, leftOut } = this.sources;
    const spellings = [...new Set([this.folder ?? [], homeFolder(process.env)].flat())];
    const bytesAt = (path: string): Buffer => readFileSync(systemPath(files.get(path)?.from ?? ""));
    const read: FileTree["read"] = (path) =>
      files.has(path) ? { state: "file", bytes: bytesAt(path) } : { state: "absent" };
    const settings = [...files.keys()].filter((path) => this.isSettings(path));
    const claims = settings.map((homePath) => ({
      homePath,
      root: undefined,
      isFolder: false,
      isDatabase: () => false,
    }));
    const { withheld, merged, rewritten, mentions } = forgetDocuments(
      {
        tree: { read },
        spellings: [homeFolder(process.env), ...spellings, ...spellings.map(physicalPath), SANDBOX_HOME],
        settingsPathOf: (path) => (this.isSettings(path) ? `/${path}` : undefined),
        ownFolders: ownedPathsOf(claims, true),
        selected: this.documents,
      },
      { files: [...files.keys()], others: [...folders], keyfile: this.keyfile },
    );
    const respellings = new Map(
      spellings.flatMap((each) => [...homeRespellings({ home: each, physical_home: physicalPath(each) })]),
    );

    makePrivateFolder(home);
    const mentioned = mentions();
    // A folder among the settings may be named after a document.
    const isTelling = (path: string) => isPlaceOfCopies(path, new Set(), `/${path}`) || mentioned.any(path, "text");
    for (const path of folders) if (!this.isSettings(path) || !isTelling(path)) makePrivateFolder(join(home, path));
    for (const [path, { executable }] of files) {
      if (withheld.has(path) || merged.has(path)) continue;
      const kept = withRemindersPutOff(path, withoutRecoveryRecords(path, rewritten.get(path) ?? bytesAt(path)));
      createPrivateFile(join(home, path), withComputerHome(kept, respellings), executable ? 0o700 : 0o600);
    }
    const keys = withComputerHome(Buffer.from(withoutKeysNaming(this.keyfile, mentioned)), respellings);
    if (keys.length > 0) createPrivateFile(join(home, DCONF_PATH), compileDconf(Buffer.from(keys).toString()));

    const note = (paths: readonly string[], what: string) => (paths.length > 0 ? `${what}: ${listed(paths)}.` : []);
    return [
      this.notes,
      note(leftOut, "Left out as links or histories of commands"),
      note([...withheld], "Left out because they may hold or name other documents"),
      note([...rewritten.keys()], "Copied without the records of other documents"),
    ].flat();
  }
}
