import { createReadStream } from "node:fs";
import type { DpkgPackage } from "../../capture-format/application";
import { basename } from "../../host/path";
import { systemPath } from "../../host/path-bytes";
import { ask, asNoAnswer, NoAnswer, type Tools } from "../tools";
import { parseStanzas } from "./control-file";
import type { InstalledPackage } from "./dpkg";
import { parseRelations } from "./installed-packages";

/** Records the .deb file, provided that it is the one that was installed. */
export async function describePackageFile(
  tools: Tools,
  path: string,
  installed: InstalledPackage,
): Promise<Pick<DpkgPackage, "package_file" | "package_file_reason">> {
  const output = await ask(tools, ["dpkg-deb", "--field", path]).catch(asNoAnswer);
  if (output instanceof NoAnswer) {
    return { package_file_reason: `${path} could not be read as a Debian package: ${output.message}.` };
  }
  const [control] = parseStanzas(output);
  const field = (name: string): string => control?.get(name) ?? "";
  const held = `${field("package").toLowerCase()} ${field("version").replace(/^0:/, "")} for ${field("architecture")}`;
  const wanted = `${installed.name} ${installed.version} for ${installed.architecture}`;
  if (held !== wanted) return { package_file_reason: `${path} holds ${held}, but ${wanted} is installed.` };

  const dependencies = parseRelations(`${field("depends")},${field("pre-depends")}`);
  const hasher = new Bun.CryptoHasher("sha256");
  let size = 0;
  for await (const chunk of createReadStream(systemPath(path), { highWaterMark: 1 << 20, signal: tools.signal })) {
    hasher.update(chunk);
    size += chunk.length;
  }
  return {
    package_file: {
      name: basename(path),
      sha256: hasher.digest("hex"),
      size,
      architecture: installed.architecture,
      depends: [...new Set(dependencies.flatMap(([first]) => first?.name ?? []))],
    },
  };
}
