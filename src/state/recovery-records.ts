// Most applications keep crash-recovery state in files of its own, which transient.ts tells by name. These keep it
// among their settings, and would try to recover a session that never crashed.

const OFFICE_SETTINGS = /(^|\/)registrymodifications\.xcu$/;
const OFFICE_RECOVERY_ITEM =
  /<item oor:path="\/org\.openoffice\.Office\.Recovery\/Recovery(?:List|Info)[/"].*?<\/item>\n?/gs;
const DCONF_STATE_SECTION = /^\[[^\n]*\/state(?:\/[^\n]*)?\]\n(?:[^[\n][^\n]*\n)*/gm;

export function mayHoldRecoveryRecords(homePath: string): boolean {
  return OFFICE_SETTINGS.test(homePath);
}

export function withoutRecoveryRecords(homePath: string, bytes: Uint8Array): Uint8Array {
  if (!mayHoldRecoveryRecords(homePath)) return bytes;
  const kept = Buffer.from(bytes).toString("latin1").replace(OFFICE_RECOVERY_ITEM, "");
  return kept.length === bytes.length ? bytes : Buffer.from(kept, "latin1");
}

/** Drops the list of open documents that a running application keeps as a `session` key under `state`. */
export function withoutRecoveryKeys(keyfile: string): string {
  return keyfile.replace(DCONF_STATE_SECTION, (section) => {
    const kept = section.replace(/^session=\[.*\n/m, "");
    return /\n./.test(kept) ? kept : "";
  });
}
