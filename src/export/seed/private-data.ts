import type { CapturedHost } from "../../capture-format/capture";
import { SECRET_KINDS, SECRET_SIGNS, type Sign, secretByContent, sign } from "../../state/secrets";

export const PRIVATE_DATA = {
  ...SECRET_KINDS,
  host_name: "the capture host's name",
  user_name: "the capture user's name",
} as const;
export type PrivateDataKind = keyof typeof PRIVATE_DATA;

export interface PrivateDataWarning {
  path: string;
  kinds: PrivateDataKind[];
}

/** Names that tell nothing about anybody, and that ordinary text is full of. */
const ANYBODY = new Set(["user", "root", "localhost", "computer"]);
const SHORTEST_NAME = 3;

export function identitySigns(
  host: Pick<CapturedHost, "user" | "hostname">,
  shortest = SHORTEST_NAME,
): Sign<PrivateDataKind>[] {
  const wholeWord = (kind: PrivateDataKind, name: string): Sign<PrivateDataKind>[] => {
    const spelled = RegExp.escape(Buffer.from(name).toString("latin1"));
    return ANYBODY.has(name) || name.length < shortest
      ? []
      : [sign(kind, name, `(?<![A-Za-z0-9])${spelled}(?![A-Za-z0-9])`)];
  };
  return [...wholeWord("host_name", host.hostname.split(".")[0] ?? ""), ...wholeWord("user_name", host.user)];
}

/** Whether a command seems to hold a key, a token or a password, as `NAME=value` or as an option and its next word. */
export function commandHoldsSecret(words: readonly string[]): boolean {
  return secretByContent(Buffer.from(words.join("=")), false) !== undefined;
}

export function allSigns(host: Pick<CapturedHost, "user" | "hostname">): Sign<PrivateDataKind>[] {
  return [...SECRET_SIGNS, ...identitySigns(host)];
}
