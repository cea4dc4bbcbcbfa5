import PostalMime, { addressParser, decodeWords, type Email, type Header } from "postal-mime";
import { messageOf } from "../../../core/errors";
import { sha256 } from "../../../core/sha256";
import { Unviewable } from "../../view";
import { type Flags, MARK_HEADERS, marksOf } from "./flags";
import { isMailbox, POSTMARK } from "./signature";

export type Message = {
  /** Its Message-ID without the brackets, or an empty text. */
  id: string;
  /** By name in lower case. A header that is there more than once has a list of its values. */
  headers: Record<string, string | string[]>;
  flags: Flags;
  tags: string[];
  text: string;
  html?: string;
  attachments: { name: string; type: string; size: number; sha256: string }[];
};

export interface MailFile {
  bytes: Uint8Array;
  name: string;
}

/** These say how a message is stored or encoded, and nothing of what it is. */
const STORAGE_HEADERS = new Set([
  ...MARK_HEADERS,
  ...["message-id", "mime-version", "content-type", "content-transfer-encoding", "content-length", "lines"],
  ...["x-uid", "x-uidl", "x-imapbase", "x-account-key"],
]);
const ADDRESS_HEADERS = /^(?:from|sender|reply-to|to|cc|bcc)$/;
const NEXT_POSTMARK = new RegExp(`(?:^|\\n)${POSTMARK.source}`);

/** One spelling, however the names were quoted, encoded and folded. */
function spellingOf({ key, value }: Header): string {
  const addresses = ADDRESS_HEADERS.test(key) ? addressParser(value, { flatten: true }) : [];
  if (addresses.length === 0)
    return decodeWords(value)
      .replace(/[ \t]+/g, " ")
      .trim();
  return addresses.map(({ name, address }) => (name ? `${name} <${address}>` : address)).join(", ");
}

const bodyText = (text: string): string => text.replace(/\r\n/g, "\n").trimEnd();

/** The body as it is stored, for a message in which no part is found, as when its boundary is wrong. */
function undividedBody({ html, attachments }: Email, stored: Buffer): string {
  const body = html === undefined && attachments.length === 0 && /\r?\n\r?\n(.*)/s.exec(stored.toString("latin1"))?.[1];
  return body || "";
}

function messageFrom(email: Email, stored: Buffer, fileName: string): Message | undefined {
  const byName = Map.groupBy(email.headers, ({ key }) => key);
  const header = (name: string): string => byName.get(name)?.[0]?.value ?? "";
  const { flags, tags, isDeleted } = marksOf(header, fileName);
  if (isDeleted) return undefined;
  const headers = [...byName]
    .filter(([name]) => !STORAGE_HEADERS.has(name))
    .map(([name, all]) => [name, all.length > 1 ? all.map(spellingOf) : all.map(spellingOf).join()]);
  const attachments = email.attachments.map(({ filename, mimeType, content }) => {
    const bytes = Buffer.from(content as ArrayBuffer);
    return { name: filename ?? "", type: mimeType, size: bytes.length, sha256: sha256(bytes) };
  });
  return {
    id: header("message-id").trim().replace(/^<|>$/g, ""),
    headers: Object.fromEntries(headers),
    flags,
    tags,
    text: bodyText(email.text ?? undividedBody(email, stored)),
    ...(email.html !== undefined && { html: bodyText(email.html) }),
    attachments,
  };
}

/** An mbox escapes a body's line that starts with `From ` by a `>`. */
function messagesIn({ bytes, name }: MailFile): Buffer[] {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (!isMailbox(buffer, name)) return [buffer];
  const [, ...stored] = buffer.toString("latin1").split(NEXT_POSTMARK);
  return stored.map((message) => Buffer.from(message.replace(/^>(>*From )/gm, "$1"), "latin1"));
}

/** The messages of some files, without those that are marked as deleted. */
export async function decodeMessages(files: MailFile[]): Promise<Message[]> {
  const messages: Message[] = [];
  for (const file of files) {
    for (const stored of messagesIn(file)) {
      const email = await PostalMime.parse(stored, { rfc822Attachments: true }).catch((error: unknown) => {
        throw new Unviewable("limit_exceeded", `A message in it cannot be read: ${messageOf(error)}.`);
      });
      const message = messageFrom(email, stored, file.name);
      if (message) messages.push(message);
    }
  }
  return messages;
}
