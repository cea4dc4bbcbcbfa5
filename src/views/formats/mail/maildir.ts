import type { FileTree } from "../../../host/file-tree";
import { MAX_UNPACKED_BYTES } from "../../limits";
import { errorOf, type FileView } from "../../view";
import type { MailFile } from "./decode-messages";
import { isMessage } from "./signature";

// A Maildir keeps each message in a file under `new` or `cur`, and renames that file whenever a flag changes. So its
// messages are read together, as one mailbox at the path of `cur`.

/** A message's name starts with the time of its delivery, or ends with its flags. */
const MESSAGE_PATH = /(?<=^|\/)(?:cur|new)\/(?:\d{9,}[._][^/]*|[^./][^/]*[:!;]2,[A-Za-z]*)$/;

export const isMailboxPath = (path: string): boolean => path === "cur" || path.endsWith("/cur");

/** Where the mailbox would be that a file is a message of. Undefined for a path that is no message's. */
export const mailboxPathOf = (path: string): string | undefined =>
  MESSAGE_PATH.test(path) ? path.replace(MESSAGE_PATH, "cur") : undefined;

const isMail = (file: FileView): boolean => file.state === "file" && file.document.format === "mail";

/** The mailbox that stands for a file in all of these homes, or else the file's own path. */
export function mailboxOrSelf(path: string, homes: readonly { view(path: string): FileView }[]): string {
  const mailbox = mailboxPathOf(path);
  if (mailbox === undefined) return path;
  const holders = homes.filter((home) => home.view(path).state !== "absent");
  return holders.every((home) => isMail(home.view(path)) && isMail(home.view(mailbox))) ? mailbox : path;
}

const unreadable = (message: string): FileView => ({
  state: "file",
  document: { format: "mail", view: null, error: { code: "unknown", message } },
});

/** Undefined where `path` is no Maildir or holds too much, which leaves it a folder whose files are read one by one. */
export function viewMaildir(tree: FileTree, path: string): FileView | undefined {
  const listings = [path, path.replace(/cur$/, "new")].map((folder) => tree.list(folder));
  const files: MailFile[] = [];
  let size = 0;
  for (const name of listings.flatMap(({ paths }) => paths).filter((each) => MESSAGE_PATH.test(each))) {
    const reading = tree.read(name);
    if (reading.state === "unknown") return unreadable(`${name}: ${reading.reason}`);
    size += reading.state === "file" ? reading.bytes.length : 0;
    if (reading.state === "too_large" || size > MAX_UNPACKED_BYTES) return undefined;
    if (reading.state === "file" && isMessage(Buffer.from(reading.bytes), name))
      files.push({ bytes: reading.bytes, name });
  }
  const hasFolder = (name: string): boolean => tree.read(path.replace(/cur$/, name)).state === "not_file";
  if (files.length === 0 && !(["cur", "new"].every(hasFolder) && listings.every(({ paths }) => paths.length === 0)))
    return undefined;
  const incomplete = listings.find((listing) => listing.incomplete)?.incomplete;
  if (incomplete) return unreadable(incomplete);
  try {
    const view = (require("./mail") as typeof import("./mail")).readMail(files);
    return { state: "file", document: { format: "mail", view, error: null } };
  } catch (thrown) {
    return { state: "file", document: { format: "mail", view: null, error: errorOf(thrown) } };
  }
}
