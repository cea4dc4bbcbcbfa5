import type { CapturedHost } from "../../capture-format/capture";

export const PRIVATE_DATA = {
  private_key: "a private key",
  token: "a token or password",
  host_name: "the capture host's name",
  user_name: "the capture user's name",
} as const;
export type PrivateDataKind = keyof typeof PRIVATE_DATA;

export interface Sign {
  kind: PrivateDataKind;
  /** `text` gives the same bytes as Latin-1, which costs a copy. */
  isIn(bytes: Buffer, text: () => string): boolean;
}

/** A sign lies within this many bytes of the place where it is found. */
export const SIGN_REACH = 128;

const ASSIGNED = String.raw`["']? {0,3}[=:>] {0,3}["']?(?![\s"'<]|true|false|null|none)`;
const OPAQUE_VALUE = String.raw`(?=[\w+/.~-]{0,40}\d)[\w+/.~-]{16}`;
const LONG_VALUE = /[=:>] {0,3}["']?[\w+/.~-]{16}[\w+/.~-]{0,25}/g;
const SECRET_NAME = /(?:token|secret|(?:api|access|secret|private)[_-]?key)["']? {0,3}$/i;

/** `anchor` is rare, and found with a byte search many times faster than a pattern. `pattern` must match there. */
function sign(kind: PrivateDataKind, anchor: string, pattern: string): Sign {
  const [needle, sticky] = [Buffer.from(anchor), new RegExp(pattern, "y")];
  return {
    kind,
    isIn(bytes, text) {
      for (let at = bytes.indexOf(needle); at >= 0; at = bytes.indexOf(needle, at + 1)) {
        sticky.lastIndex = at;
        if (sticky.test(text())) return true;
      }
      return false;
    },
  };
}

/** Found by the value, because prose is full of "spoken" and "secretary". */
function assignsSecret(text: string): boolean {
  for (const { 0: value, index } of text.matchAll(LONG_VALUE)) {
    if (/\d/.test(value) && SECRET_NAME.test(text.slice(Math.max(0, index - 16), index))) return true;
  }
  return false;
}

const SECRETS: readonly Sign[] = [
  sign("private_key", "PRIVATE KEY", "PRIVATE KEY( BLOCK)?-----"),
  sign("private_key", "Private-Lines", String.raw`Private-Lines: \d`),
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
  sign("token", "hf_", String.raw`\bhf_[A-Za-z]{34}`),
  sign("token", "Bearer ", `Bearer ${OPAQUE_VALUE}`),
  sign("token", "://", String.raw`://[\w.%+-]{1,48}:[^\s/@"'<>$]{3,64}@`),
  sign("token", "assword", String.raw`(?<=[Pp])assword${ASSIGNED}[^\s"'<]{6}`),
  sign("token", "PASSWORD", String.raw`PASSWORD${ASSIGNED}[^\s"'<]{6}`),
  sign("token", "_KEY", `_KEY${ASSIGNED}${OPAQUE_VALUE}`),
  { kind: "token", isIn: (_, text) => assignsSecret(text()) },
];

/** Names that tell nothing about anybody, and that ordinary text is full of. */
const ANYBODY = new Set(["user", "root", "localhost", "computer"]);
const SHORTEST_NAME = 3;

export function identitySigns(host: Pick<CapturedHost, "user" | "hostname">, shortest = SHORTEST_NAME): Sign[] {
  const wholeWord = (kind: PrivateDataKind, name: string): Sign[] => {
    const spelled = RegExp.escape(Buffer.from(name).toString("latin1"));
    return ANYBODY.has(name) || name.length < shortest
      ? []
      : [sign(kind, name, `(?<![A-Za-z0-9])${spelled}(?![A-Za-z0-9])`)];
  };
  return [...wholeWord("host_name", host.hostname.split(".")[0] ?? ""), ...wholeWord("user_name", host.user)];
}

/** Whether a command seems to hold a key, a token or a password, as `NAME=value` or as an option and its next word. */
export function commandHoldsSecret(words: readonly string[]): boolean {
  const found = new Set<PrivateDataKind>();
  findPrivateData(Buffer.from(words.join("=")), SECRETS, found);
  return found.size > 0;
}

export function allSigns(host: Pick<CapturedHost, "user" | "hostname">): Sign[] {
  return [...SECRETS, ...identitySigns(host)];
}

/** Adds to `found` the kinds of private data that these bytes seem to hold. The values themselves are never kept. */
export function findPrivateData(bytes: Buffer, signs: readonly Sign[], found: Set<PrivateDataKind>): void {
  let copy: string | undefined;
  const text = (): string => {
    copy ??= bytes.toString("latin1");
    return copy;
  };
  for (const { kind, isIn } of signs) if (!found.has(kind) && isIn(bytes, text)) found.add(kind);
}
