import { existsSync } from "node:fs";
import type { WindowPlace } from "../bundle/variants/start";
import { refusal } from "../core/errors";
import type { ScreenSize } from "../core/screen-size";
import type { Service } from "../core/services";
import type { Member } from "../desktop/lineup";
import type { DesktopMode } from "../desktop/requirements";
import { SANDBOX_HOME } from "../desktop/sandbox";
import type { Launch } from "../desktop/session-shell";
import type { Passwords } from "../driver/log/passwords";
import { isWithin } from "../host/file-tree";
import { isAbsolute, resolve } from "../host/path";

/** What makes a seeded desktop a variant's. */
export interface StartChanges {
  alterHome?(home: string, homeSpelling: string): void;
  window?: WindowPlace | undefined;
}

/** What makes an empty desktop an application's: a bundle is one source of it, and a recipe another. */
export interface Setup {
  title: string;
  /** The application's package and program names, by which its system-wide settings are found. */
  names: readonly string[];
  windowClass?: string | undefined;
  /** The file names of the documents that it opens. */
  documents: readonly string[];
  /** False when it is known to draw without OpenGL. */
  openGl?: boolean;
  /** The size that it was made for, unless that is the default. */
  screen?: ScreenSize | undefined;
  /** Its own files that may lie outside the system folders. */
  programFiles: readonly string[];
  /** What an agent must not find, even if it is kept in a system folder. */
  hidden: readonly string[];
  /** Fills the folder `home`, which the application knows as `homeSpelling`. */
  layHome(home: string, homeSpelling: string): void;
  startChanges?: StartChanges | undefined;
  launch(homeSpelling: string): Launch;
  /** With several applications, all of them. The first is started by `launch`, whose variables all get. */
  lineup?: ((homeSpelling: string) => Member[]) | undefined;
  services?: readonly Service[] | undefined;
  /** While a task is still being shown, it may open any application. That one then belongs to it. */
  opensOthers?: boolean;
}

/** The choices that `run`, `witness` and `build` share. */
export interface Conditions extends DesktopMode {
  /** More host paths for the desktop to see, read-only. */
  expose?: readonly string[];
  readyTimeoutSeconds?: number;
  /** How long the files must not change before they are read. */
  settleSeconds?: number;
  scriptTimeoutSeconds?: number;
  /** What a replay types into password fields. By default they come from the environment. */
  passwords?: Passwords;
}

/** The host paths to show beyond the system folders. Refuses one that was asked for and cannot be shown. */
export function exposedPaths(setup: Pick<Setup, "programFiles">, conditions: Conditions): string[] {
  const asked = (conditions.expose ?? []).map((path) => resolve(path));
  for (const path of asked) {
    if (!existsSync(path)) throw refusal("expose_invalid", `--expose ${path} does not exist.`, "Name one that does.");
    const covered = [SANDBOX_HOME, "/etc", "/run", "/tmp"].find((own) => isWithin(own, path));
    if (!covered && !isWithin(path, SANDBOX_HOME)) continue;
    const message = `--expose ${path} would cover the private desktop's own ${covered ?? SANDBOX_HOME}.`;
    throw refusal("expose_invalid", message, "Name the application's own folder, somewhere else.");
  }
  const alreadyShown = (path: string) => ["/usr", "/bin", SANDBOX_HOME].some((folder) => isWithin(path, folder));
  return [...setup.programFiles.filter((path) => isAbsolute(path) && !alreadyShown(path)), ...asked];
}

export function limitationsOf(conditions: Conditions): string[] {
  return conditions.isolated
    ? []
    : [
        "The desktop was not isolated: the application could reach this user's files and the network, and its home was not /home/user.",
      ];
}
