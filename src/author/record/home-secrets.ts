import { encodingByMark } from "../../bundle/home-spelling";
import { refusal } from "../../core/errors";
import { shellQuote } from "../../core/shell-quote";
import type { PrivateDataWarning } from "../../export/seed/private-data";
import { describeSecretFile, secretFiles, withStoredSecrets } from "../../export/seed/secret-files";
import { privateDataIn } from "../../export/seed/seed-file";
import { listed } from "../../export/wording";
import { folderTree } from "../../host/folder-tree";
import { isGzip, isSqlite, isZip } from "../../host/signatures";
import { DCONF_PATH } from "../../state/dconf-database";
import { SECRET_SIGNS } from "../../state/secrets";
import { isHidden } from "../../state/transient";
import { dumpDconf } from "../../views/formats/dconf";

/** A picture or a sound shows the signs of a secret only by chance. */
function holdsText(path: string, bytes: Uint8Array): boolean {
  const isDatabase = isSqlite(bytes) || path.endsWith("-wal");
  const isPacked = isGzip(bytes) || isZip(bytes);
  return !bytes.includes(0) || encodingByMark(bytes) !== "utf-8" || isDatabase || isPacked || isHidden(path);
}

function privateDataOf(home: string): PrivateDataWarning[] {
  const tree = folderTree(home);
  return tree.list("").paths.flatMap((path) => {
    const reading = tree.read(path);
    if (reading.state !== "file") return [];
    const bytes = path === DCONF_PATH ? Buffer.from(dumpDconf(reading.bytes)) : reading.bytes;
    const found = privateDataIn(bytes, holdsText(path, bytes) ? SECRET_SIGNS : []);
    return { path, kinds: withStoredSecrets({ path, size: bytes.length }, found, home) };
  });
}

/** A build ships a recipe's home as it is, so this is where the secrets that would stop an export are refused. */
export function requireNoSecrets(home: string, allowed: readonly string[]): void {
  const files = secretFiles(privateDataOf(home), allowed, { home, physical_home: home });
  const [first] = files;
  if (!first) return;
  throw refusal(
    "seed_holds_secrets",
    `The starting home would hold what looks like a secret: ${listed(files.map(describeSecretFile))}.`,
    `Take the secret out, or let each file through, as with --allow-private ${shellQuote(first.path)}.`,
    { files },
  );
}
