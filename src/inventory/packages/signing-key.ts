import { rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { errnoOf, messageOf } from "../../core/errors";
import { join } from "../../host/path";
import { makeTemporaryFolder } from "../../host/unpublished";
import { bytesOf, namesIn } from "../files";
import { ask, asNoAnswer, type Tools } from "../tools";
import { type PublicKey, splitKeyring } from "./keyring";

export interface SigningKey {
  bytes: Buffer;
  fingerprint: string;
  armored: boolean;
}

interface Trust {
  keyrings: Buffer[];
  /** When there are any, the signer must be one of them. */
  fingerprints: string[];
}

async function globalKeyrings(tools: Tools): Promise<string[]> {
  const settings = ["FILE", "Dir::Etc::trusted/f", "FOLDER", "Dir::Etc::trustedparts/d"];
  const output = await ask(tools, ["apt-config", "shell", ...settings]);
  const setting = (name: string) => new RegExp(`^${name}='(.*)'$`, "m").exec(output)?.[1]?.replaceAll("'\\''", "'");
  const folder = setting("FOLDER") ?? "";
  const parts = namesIn(folder).filter((name) => /\.(gpg|asc)$/.test(name));
  return [...parts.map((name) => join(folder, name)), setting("FILE") ?? ""];
}

/** The keys that apt accepts for an entry with this Signed-By. */
async function trustOf(tools: Tools, signedBy = ""): Promise<Trust> {
  if (signedBy.includes("-----BEGIN PGP")) return { keyrings: [Buffer.from(signedBy)], fingerprints: [] };
  const items = signedBy.split(/[\s,]+/).filter(Boolean);
  const named = items.filter((item) => item.startsWith("/"));
  return {
    keyrings: (named.length > 0 ? named : await globalKeyrings(tools)).flatMap((path) => bytesOf(path) ?? []),
    fingerprints: items.filter((item) => !item.startsWith("/")).map((item) => item.replace("!", "").toUpperCase()),
  };
}

/** The fingerprints of the signing subkey and of its primary key, when `key` alone verifies the files. */
async function verify(tools: Tools, folder: string, key: PublicKey, signedFiles: readonly string[]): Promise<string[]> {
  const keyring = join(folder, "candidate.gpg");
  writeFileSync(keyring, key.packets);
  // gpgv fails when any one of several signatures is by another key, so its status lines decide.
  const command = ["gpgv", "--homedir", folder, "--status-fd", "1", "--keyring", keyring, ...signedFiles];
  const status = await ask(tools, command, () => true);
  const signature = status.split("[GNUPG:] NEWSIG").find((lines) => lines.includes("[GNUPG:] GOODSIG "));
  return /^\[GNUPG:\] VALIDSIG (\w+) .* (\w+)$/m.exec(signature ?? "")?.slice(1) ?? [];
}

/** The one key, of those that apt trusts for a repository, that signed its Release file. Otherwise the reason. */
export async function findSigningKey(
  tools: Tools,
  signedFiles: readonly string[],
  signedBy: string | undefined,
): Promise<SigningKey | string> {
  if (signedFiles.length === 0) return "apt holds no signed Release file for it";
  let folder: string | undefined;
  try {
    const { keyrings, fingerprints } = await trustOf(tools, signedBy);
    folder = makeTemporaryFolder(tmpdir(), "gpgv");
    for (const key of keyrings.flatMap(splitKeyring)) {
      const signers = await verify(tools, folder, key, signedFiles);
      const primary = signers.at(-1);
      if (!primary || (fingerprints.length > 0 && !signers.some((signer) => fingerprints.includes(signer)))) continue;
      return { bytes: key.armor ?? key.packets, fingerprint: primary, armored: key.armor !== undefined };
    }
    return "none of the keys that apt trusts for it verifies its Release file";
  } catch (error) {
    return errnoOf(error) ? `gpgv could not be given a keyring (${messageOf(error)})` : asNoAnswer(error).message;
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}
