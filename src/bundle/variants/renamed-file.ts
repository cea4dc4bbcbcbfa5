import { isUtf8 } from "node:buffer";
import { asBuffer, isGzip, isSqlite, isZip } from "../../host/signatures";
import { gunzip, listZip, unzipMember } from "../../views/formats/unpack";
import { Allowance } from "../../views/limits";
import { renamedDatabase } from "./renamed-database";
import { type Rename, renamed } from "./whole-words";
import { zipWith } from "./zip-writer";

const XML_ESCAPES: Readonly<Record<string, string>> = { "&": "amp", "<": "lt", ">": "gt", '"': "quot", "'": "apos" };

function isJson(text: string): boolean {
  try {
    return typeof JSON.parse(text.trim()) === "object";
  } catch {
    return false;
  }
}

/** XML needs quotes escaped only in an attribute, so a name that has one may stand there either way. */
function escapedFor(text: string, renames: readonly Rename[]): readonly Rename[] {
  if (/^\s*</.test(text)) {
    const escaped = (name: string, signs: RegExp) => name.replace(signs, (sign) => `&${XML_ESCAPES[sign]};`);
    return renames.flatMap(({ from, to }) =>
      [/[&<>]/g, /[&<>"']/g].map((signs) => ({ from: escaped(from, signs), to: escaped(to, /[&<>"']/g) })),
    );
  }
  const inJson = (name: string) => JSON.stringify(name).slice(1, -1);
  return isJson(text) ? renames.map(({ from, to }) => ({ from: inJson(from), to: inJson(to) })) : renames;
}

/**
 * A file with names replaced in its text, in what it packs, or in its tables. It is the same object where nothing
 * changes. The result is not checked here: a build keeps a name only if each file then reads as it should.
 */
export function renamedFile(content: Uint8Array, renames: readonly Rename[]): Uint8Array {
  const bytes = asBuffer(content);
  if (isSqlite(bytes)) return renamedDatabase(bytes, renames) ?? content;
  if (isGzip(bytes)) {
    const plain = gunzip(bytes, new Allowance());
    const changed = renamedFile(plain, renames);
    return changed === plain ? content : Bun.gzipSync(Buffer.from(changed));
  }
  if (isZip(bytes)) {
    const members = listZip(bytes, new Allowance()).map((member) => {
      const plain = unzipMember(bytes, member);
      const changed = renamedFile(plain, renames);
      return { member, content: changed === plain ? undefined : changed };
    });
    return members.some((each) => each.content) ? zipWith(bytes, members) : content;
  }
  if (!isUtf8(bytes) || bytes.includes(0)) return content;
  const text = bytes.toString();
  const changed = renamed(text, escapedFor(text, renames));
  return changed === text ? content : Buffer.from(changed);
}
