import { accessSync, constants, existsSync, lstatSync, realpathSync } from "node:fs";
import { z } from "zod";
import { messageOf, refusal } from "../../core/errors";
import { join } from "../../host/path";
import { listNames, systemPath } from "../../host/path-bytes";
import { makePrivateFolder } from "../../host/private-files";

/** Becomes the name of a file or a folder, so it can hold no path. */
export const nameSchema = z
  .string()
  .regex(/^[a-z0-9][a-z0-9_-]{0,47}$/, "must be up to 48 lower-case letters, digits, dashes and underscores");

/** `work` holds what is being made, `built` its build folder, and `recipes` what was saved. */
type Area = "work" | "built" | "recipes";

export const namesIn = (folder: string): string[] => (existsSync(folder) ? listNames(folder).sort() : []);

function requireNoLink(path: string): void {
  if (!lstatSync(systemPath(path), { throwIfNoEntry: false })?.isSymbolicLink()) return;
  const message = `${path} is a link, and nothing is written outside the output folder.`;
  throw refusal("link_refused", message, "Remove the link, or use another name.");
}

/** The one folder that an authoring server writes in. It may hold earlier work, since a host starts the server anew. */
export class AuthoringFolder {
  readonly root: string;

  constructor(named: string) {
    try {
      makePrivateFolder(named);
      accessSync(named, constants.W_OK);
      this.root = realpathSync(named);
    } catch (error) {
      const message = `"${named}" cannot be the output folder: ${messageOf(error)}`;
      throw refusal("output_invalid", message, "Name a folder that you may write.");
    }
  }

  /** An environment's folder in an area. Refuses a link on the way to it, or directly in it. */
  folder(area: Area, name: string): string {
    const folder = join(this.root, area, nameSchema.parse(name));
    requireNoLink(join(this.root, area));
    requireNoLink(folder);
    for (const inside of namesIn(folder)) requireNoLink(join(folder, inside));
    return folder;
  }

  environments(): string[] {
    return namesIn(join(this.root, "work")).filter((name) => nameSchema.safeParse(name).success);
  }
}
