import { sha256 } from "../../core/sha256";
import { errorOf, type ZipEntry, type ZipView } from "../view";
import { hasOfficeManifest } from "./office/manifests";
import type { Source } from "./reader";
import { listZip, unzipMember } from "./unpack";
import { unviewedInEntry } from "./unviewed";

export function readZip({ bytes, allowance, isInnermost, readInside, unviewed }: Source): ZipView | undefined {
  if (isInnermost) return undefined;
  const members = listZip(bytes, allowance);
  // Nobody sees the comments in an office file's parts, and every save drops them.
  const isOffice = hasOfficeManifest(members);
  const entries = members.map((member, index): ZipEntry => {
    const { name, size } = member;
    let content: Buffer;
    try {
      content = unzipMember(bytes, member);
    } catch (thrown) {
      return { name, size, sha256: null, format: "binary", view: null, error: errorOf(thrown) };
    }
    const document = readInside(content, name);
    if (!isOffice) for (const each of unviewedInEntry(document, name, index)) unviewed.push(each);
    const { format, view, error } = document;
    return { name, size, sha256: sha256(content), format, view, error };
  });
  return { entries, entry_count: entries.length, truncated: false };
}
