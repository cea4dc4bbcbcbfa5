import type { CapturedHost } from "../../record/capture";

export const PRIVATE_DATA = {
  private_key: "a private key",
  token: "a token or password",
  host_name: "the capture host's name",
  user_name: "the capture user's name",
} as const;
export type PrivateDataKind = keyof typeof PRIVATE_DATA;

/** `anchor` is found with a plain byte search, which is many times faster than a pattern over a whole file. */
export interface Sign {
  kind: PrivateDataKind;
  anchor: Buffer;
  /** Must match at the anchor, in text read as Latin-1. */
  pattern: RegExp;
}

/** A sign lies within this many bytes of its anchor. */
export const SIGN_REACH = 128;

const ASSIGNED = String.raw`["']? {0,3}[=:>] {0,3}["']?(?![\s"'<]|true|false|null|none)`;
const OPAQUE_VALUE = String.raw`(?=[\w+/.~-]{0,40}\d)[\w+/.~-]{16}`;

const sign = (kind: PrivateDataKind, anchor: string, pattern: string): Sign => ({
  kind,
  anchor: Buffer.from(anchor),
  pattern: new RegExp(pattern, "y"),
});

const SECRETS: readonly Sign[] = [
  sign("private_key", "PRIVATE KEY", "PRIVATE KEY( BLOCK)?-----"),
  sign("private_key", "-KEY-1", "(?<=AGE-SECRET)"),
  sign("token", "AKIA", String.raw`\bAKIA[0-9A-Z]{16}\b`),
  sign("token", "AIza", String.raw`\bAIza[\w-]{35}`),
  sign("token", "ghp_", String.raw`\bghp_\w{36}`),
  sign("token", "gho_", String.raw`\bgho_\w{36}`),
  sign("token", "_pat_", String.raw`(?<=github)_pat_\w{22}`),
  sign("token", "glpat-", String.raw`\bglpat-[\w-]{20}`),
  sign("token", "xox", String.raw`\bxox[abprs]-[\w-]{10}`),
  sign("token", "sk-", String.raw`(?<![\w-])sk-${OPAQUE_VALUE}`),
  sign("token", "eyJhbGci", String.raw`\beyJhbGci[\w-]{8}`),
  sign("token", "assword", String.raw`(?<=[Pp])assword${ASSIGNED}[^\s"'<]{6}`),
  sign("token", "oken", `(?<=[Tt])oken${ASSIGNED}${OPAQUE_VALUE}`),
  sign("token", "ecret", `(?<=[Ss])ecret${ASSIGNED}${OPAQUE_VALUE}`),
  sign("token", "api", `api[_-]?[Kk]ey${ASSIGNED}${OPAQUE_VALUE}`),
  sign("token", "_KEY", `_KEY${ASSIGNED}${OPAQUE_VALUE}`),
  sign("token", "TOKEN", `TOKEN${ASSIGNED}${OPAQUE_VALUE}`),
];

/** Names that tell nothing about anybody, and that ordinary text is full of. */
const ANYBODY = new Set(["user", "root", "localhost", "computer"]);
const SHORTEST_NAME = 3;

export function identitySigns(host: Pick<CapturedHost, "user" | "hostname">): Sign[] {
  const wholeWord = (kind: PrivateDataKind, name: string): Sign[] => {
    const spelled = RegExp.escape(Buffer.from(name).toString("latin1"));
    return ANYBODY.has(name) || name.length < SHORTEST_NAME
      ? []
      : [sign(kind, name, `(?<![A-Za-z0-9])${spelled}(?![A-Za-z0-9])`)];
  };
  return [...wholeWord("host_name", host.hostname.split(".")[0] ?? ""), ...wholeWord("user_name", host.user)];
}

export function allSigns(host: Pick<CapturedHost, "user" | "hostname">): Sign[] {
  return [...SECRETS, ...identitySigns(host)];
}

/** Adds to `found` the kinds of private data that these bytes seem to hold. The values themselves are never kept. */
export function findPrivateData(bytes: Buffer, signs: readonly Sign[], found: Set<PrivateDataKind>): void {
  let text: string | undefined;
  for (const { kind, anchor, pattern } of signs) {
    for (let at = found.has(kind) ? -1 : bytes.indexOf(anchor); at >= 0; at = bytes.indexOf(anchor, at + 1)) {
      text ??= bytes.toString("latin1");
      pattern.lastIndex = at;
      if (!pattern.test(text)) continue;
      found.add(kind);
      break;
    }
  }
}
