import { bytesOf } from "../files";
import { parseStanzas } from "./control-file";

/** What apt does not report about an entry of its sources. */
export interface SourcesEntry {
  /** Null when the entry does not restrict them. */
  architectures: string[] | null;
  /** Keyring paths, fingerprints or an embedded key. */
  signedBy: string | undefined;
}

const DEB822_FIELDS: Readonly<Record<string, string>> = {
  arch: "architectures",
  "arch+": "architectures-add",
  "arch-": "architectures-remove",
};

function oneLineOptions(line: string): Map<string, string> {
  const options = /^\s*deb\s*\[([^\]]*)\]/.exec(line)?.[1] ?? "";
  return new Map(
    [...options.matchAll(/([^\s=]+)=((?:"[^"]*"|[^\s"])+)/g)].map(([, key = "", value = ""]) => [
      DEB822_FIELDS[key] ?? key,
      value.replaceAll('"', ""),
    ]),
  );
}

/** Reads the entry at apt's `path:number`, where the number counts lines, or stanzas in a `.sources` file. */
export function readSourcesEntry(declaredAt: string, hostArchitecture: string): SourcesEntry {
  const [, path = "", number = ""] = /^(.*):(\d+)$/.exec(declaredAt) ?? [];
  const text = bytesOf(path)?.toString() ?? "";
  const position = Number(number) - 1;
  const fields = path.endsWith(".sources")
    ? parseStanzas(text)[position]
    : oneLineOptions(text.split("\n")[position] ?? "");
  const list = (field: string) =>
    fields
      ?.get(field)
      ?.split(/[\s,]+/)
      .filter(Boolean);
  const [only, added = [], removed] = ["architectures", "architectures-add", "architectures-remove"].map(list);
  return {
    architectures:
      only || removed ? [...(only ?? [hostArchitecture]), ...added].filter((name) => !removed?.includes(name)) : null,
    signedBy: fields?.get("signed-by")?.trim() || undefined,
  };
}
