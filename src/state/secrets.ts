// Recognises secrets by what a file holds, as `secret-places.ts` does by where it lies. A capture and an export both ask here.

export const SECRET_KINDS = {
  private_key: "a private key",
  token: "a token or password",
  key_store: "a store of keys or passwords",
  credentials: "credentials",
  browser_logins: "a browser's logins or cookies",
  visited_pages: "a history of visited web pages",
  history: "a history of commands",
} as const;
export type SecretKind = keyof typeof SECRET_KINDS;

export interface Sign<Kind> {
  kind: Kind;
  /** `text` gives the same bytes as Latin-1, which costs a copy. */
  isIn(bytes: Buffer, text: () => string): boolean;
}

/** A sign lies within this many bytes of the place where it is found. */
export const SIGN_REACH = 128;

const ASSIGNED = String.raw`["']? {0,3}[=:>] {0,3}["']?(?![\s"'<]|true|false|null|none)`;
const OPAQUE_VALUE = String.raw`(?=[\w+/.~-]{0,40}\d)[\w+/.~-]{16}`;
const LONG_VALUE = /[=:>] {0,3}(?:\\?["'])?[\w+/.~-]{16}[\w+/.~-]{0,25}/g;
/** Chromium keeps a digest of each guarded preference under that preference's name. */
const DIGEST = /[\dA-F]{41}/;
const SECRET_NAME =
  /(?:(?<!(?:hash|page|change)[_-]?)token|secret|(?:api|access|secret|private)[_-]?key)(?:\\?["'])? {0,3}$/i;

/** `anchor` is rare, and found with a byte search many times faster than a pattern. `pattern` must match there. */
export function sign<Kind>(kind: Kind, anchor: string, pattern: string): Sign<Kind> {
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
    if (/\d/.test(value) && !DIGEST.test(value) && SECRET_NAME.test(text.slice(Math.max(0, index - 16), index)))
      return true;
  }
  return false;
}

/** `remember_password` and `showPassword` say what to do about one. */
const ABOUT_A_PASSWORD =
  /(?:^|[^a-z])(?:remember|save|store|keep|cache|ask|prompt|for|show|hide|mask|use|has|requires?|needs?|enable|allow|confirm|forgot|change|reset|enter|invalid|wrong|no|label)[_ .-]?$/i;
const PASSWORD_NAME = /(?:pass(?:word|wd|phrase)|(?<=[a-z]_)pass|(?<![a-z])pwd|(?<=<)pass)$/i;
/** `=`, `:`, an element's text, a `value` attribute, Scheme's `(name "value")`, or a `<value>` or `<string>` that follows the name. */
const PASSWORD_VALUE =
  /^(?:(?:\\?["'])? {0,3}[=:] {0,3}|(?: encoding="\w+")?>| (?="[^"]*"\))|["'](?: [\w:]+="[^"]*")*? value=|(?:["'][^<>]*|<\/key)>(?:\s*<(?:value|string)>)?|", (?="[^"]*"\);))(?:\\?["'])?([^\s"'<\0]+)/;
const NO_PASSWORD =
  /^(?:(?:true|false|null|none|nil|yes|no|on|off|ask|always|never|auto|prompt|default|(?:en|dis)abled|required|optional|undefined|unset|empty|hidden|keyring|string|text|(?:your|my)?[_-]?password|changeme|\d{1,3}|[*•x.]+)[,;.)}\]]*$|[$%{[(!&\\]|\/\w+\/|(?:ctrl|alt|shift|meta)\+|@(?:ByteArray\(\)|Invalid)|(?:function|this|self)\b|[\w.]+\(|[a-z]\w?\.\w+[,;)}])/i;

/** Whether a key of this name, such as a column's, holds a password. */
export function namesPassword(name: string): boolean {
  const found = PASSWORD_NAME.exec(name);
  return found !== null && !ABOUT_A_PASSWORD.test(name.slice(0, found.index).replace(/(?<=[a-z])(?=[A-Z])/g, " "));
}

export const mayBePassword = (value: string): boolean => value.length >= 4 && !NO_PASSWORD.test(value);

function passwordSign(anchor: string): Sign<SecretKind> {
  const isIn = (bytes: Buffer): boolean => {
    for (let at = bytes.indexOf(anchor); at >= 0; at = bytes.indexOf(anchor, at + 1)) {
      const after = bytes.toString("latin1", at, at + SIGN_REACH);
      const end = after.search(/(?!^)\W|$/);
      const value = PASSWORD_VALUE.exec(after.slice(end))?.[1];
      const name = bytes.toString("latin1", Math.max(0, at - 16), at + end);
      // A closing tag is followed by the next element or by prose.
      if (value && !/<\/[\w:]*$/.test(name) && namesPassword(name) && mayBePassword(value)) return true;
    }
    return false;
  };
  return { kind: "token", isIn };
}

export const SECRET_SIGNS: readonly Sign<SecretKind>[] = [
  // A first line that a sentence goes on from is only talk of a key.
  sign("private_key", "PRIVATE KEY", "PRIVATE KEY( BLOCK)?-----(?![`\"'.,]{0,2} [A-Za-z]{1,12}[ ,.])|PRIVATE KEY ----"),
  // WireGuard's.
  sign("private_key", "PrivateKey", String.raw`PrivateKey ?= ?[\w+/]{43}=`),
  sign("private_key", "Private-Lines", String.raw`Private-Lines: \d`),
  sign("private_key", "-KEY-1", "(?<=AGE-SECRET)"),
  sign("private_key", "-private-key", String.raw`(?<=\((\d+:)?(protected|shadowed))-private-key`),
  sign("private_key", "private-key", String.raw`(?<=\((11:)?)private-key ?\(`),
  // How a PEM key begins once it is put into base64 again, as in a kubeconfig.
  sign(
    "private_key",
    "LS0tLS1CRUdJTi",
    "LS0tLS1CRUdJTi(BSU0EgUFJJVkFURS|BFQyBQUklWQVRF|BQUklWQVRF|BPUEVOU1NIIFBSSVZBVE)",
  ),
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
  sign("token", "password", String.raw`(?<=\slogin\s{1,9}\S{1,64}\s{1,9})password[ \t]+\S`),
  ...["assw", "ASSW", "assphrase", "ASSPHRASE", "_PASS", "_pass", "pwd", "Pwd", "PWD", "<Pass", "<pass"].map(
    passwordSign,
  ),
  sign("token", "_KEY", `_KEY${ASSIGNED}${OPAQUE_VALUE}`),
  { kind: "token", isIn: (_, text) => assignsSecret(text()) },
];

/** Adds to `found` the kinds whose signs these bytes show. The values themselves are never kept. */
export function findSigns<Kind>(bytes: Buffer, signs: readonly Sign<Kind>[], found: Set<Kind>): void {
  let copy: string | undefined;
  const text = (): string => {
    copy ??= bytes.toString("latin1");
    return copy;
  };
  for (const { kind, isIn } of signs) if (!found.has(kind) && isIn(bytes, text)) found.add(kind);
}

/** How binary keys and key stores begin, in hexadecimal. */
const OPENINGS: readonly (readonly [SecretKind, RegExp])[] = [
  // DER: PKCS #8, PKCS #1 and SEC 1, then PKCS #12.
  ["private_key", /^30(82....|81..|[0-7].)(02010030..06|0201000282|0201000281|02010104[2-4].)/],
  ["private_key", /^30(82....|80)02010330(82....|80)06092a864886f70d0107/],
  // An OpenPGP packet with a secret key of version 4: RSA, DSA, ECDSA or EdDSA.
  ["private_key", /^(94..|95....|c5..|c5....)04.{8}(01|11|13|16)/],
  // KeePass, Java's two kinds, GNOME Keyring, KWallet and Password Safe.
  [
    "key_store",
    /^(03d9a29a6[5-7]fb4bb5|feedfeed0000|cececece0000|476e6f6d654b657972696e670a|4b57414c4c45540a|50575333)/,
  ],
];

export const KEY_SIGNS = SECRET_SIGNS.filter(({ kind }) => kind === "private_key");

/** The headings under which browsers and password managers export logins, and AWS an access key. */
function headsLogins(line: string): boolean {
  const columns = line.split(/[,;\t]/).map((name) => name.toLowerCase().replace(/[^a-z]/g, ""));
  const has = (pattern: RegExp): boolean => columns.some((name) => pattern.test(name));
  return has(/^(login)?password$/)
    ? has(/^(login)?(ur[li]|website)$/)
    : has(/^secretaccesskey$/) && has(/^accesskeyid$/);
}

/** The kind of binary key, key store or table of logins that begins with these bytes. */
export function secretByOpening(bytes: Buffer): SecretKind | undefined {
  const [, headings] = /^(.*)\r?\n./.exec(bytes.toString("latin1", 0, 512)) ?? [];
  if (headings && headsLogins(headings)) return "key_store";
  const opening = bytes.toString("hex", 0, 32);
  return OPENINGS.find(([, pattern]) => pattern.test(opening))?.[0];
}

/**
 * The kind of secret that these bytes seem to hold, whatever the file is called. Give a large file in pieces that
 * overlap by twice SIGN_REACH, and say which is the first.
 */
export function secretByContent(bytes: Buffer, isStartOfFile = true, signs = SECRET_SIGNS): SecretKind | undefined {
  const found = new Set<SecretKind>();
  findSigns(bytes, signs, found);
  return (isStartOfFile ? secretByOpening(bytes) : undefined) ?? [...found][0];
}
