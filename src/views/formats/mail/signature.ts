/** The line that opens each message of an mbox, such as `From ann@example.org Mon Mar  2 09:00:00 2026`, and a header. */
export const POSTMARK = /From (?:- ?|[^\r\n]*\d\d:\d\d[^\r\n]*)?\r?\n(?=[!-9;-~]+:)/;

const OPENS_MAILBOX = new RegExp(`^${POSTMARK.source}`);
const HEADER_OR_FOLD = /^(?:[!-9;-~]+:|[ \t])/;
const LONGEST_HEADERS = 256 * 1024;
/** A folder of mail that has been compacted to nothing is still a mailbox. */
const MAILBOX_NAME = /\.mbox$|(?:^|\/)(?:\.?(?:Imap)?Mail\/(?:.+\/)?[^./]+|mbox|Inbox|Outbox|Sent|Drafts|Trash|Junk)$/i;
/** Git's patches look like an mbox, but their order and every space in them count. This date marks them. */
const PATCH = /^From [\da-f]+ Mon Sep 17 00:00:00 2001/;

export const isMailbox = (bytes: Buffer, name: string): boolean => {
  const start = bytes.toString("latin1", 0, 1024);
  return start === "" ? MAILBOX_NAME.test(name) : OPENS_MAILBOX.test(start) && !PATCH.test(start);
};

/** A letter that somebody typed may open with `From:` and `To:` too, so a message needs its name or a program's header. */
export function isMessage(bytes: Buffer, name: string): boolean {
  if (!/^[!-9;-~]+:/.test(bytes.toString("latin1", 0, 80))) return false;
  const [headers = ""] = bytes.toString("latin1", 0, LONGEST_HEADERS).split(/\r?\n(?:\r?\n|$)/, 1);
  const lines = headers.split("\n");
  if (!lines.every((line, index) => HEADER_OR_FOLD.test(line) || index === lines.length - 1)) return false;
  const isNamedSo = /\.eml$|[:!;]2,[A-Za-z]*$/i.test(name);
  return isNamedSo || (/^From:/im.test(headers) && /^(?:Message-ID|MIME-Version):/im.test(headers));
}
