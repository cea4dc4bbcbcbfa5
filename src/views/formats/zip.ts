import { sha256 } from "../../core/sha256";
import { errorOf, type ZipEntry, type ZipView } from "../view";
import type { Source } from "./reader";
import { listZip, unzipMember } from "./unpack";

export function readZip({ bytes, allowance, isInnermost, readInside }: Source): ZipView | undefined {
  if (isInnermost) return undefined;
  const entries = listZip(bytes, allowance).map((member): ZipEntry => {
    const { name, size } = member;
    let content: Buffer;
    try {
      content = unzipMember(bytes, member);
    } catch (thrown) {
      return { name, size, sha256: null, format: "binary", view: null, error: errorOf(thrown) };
    }
    const { format, view, error } = readInside(content, name);
    return { name, size, sha256: sha256(content), format, view, error };
  });
  return { entries, entry_count: entries.length, truncated: false };
}
