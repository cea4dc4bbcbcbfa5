// LibreOffice notes when it last showed its tip and its appeals for help, and shows them again after a day or some months.
// They cover or move what a log clicks on, so a starting home with those dates would start differently as it grows older.

const OFFICE_SETTINGS = /(^|\/)registrymodifications\.xcu$/;
const LAST_SHOWN = /(oor:name="(LastTipOfTheDayShown|LastTime(?:GetInvolved|Donate)Shown)"[^>]*><value>)\d+/g;
const NEVER_AGAIN = Date.UTC(3000, 0);
const DAY_MS = 86_400_000;

/** The settings with each reminder that has been shown put off for good. Any other file is returned as it is. */
export function withRemindersPutOff(homePath: string, bytes: Uint8Array): Uint8Array {
  if (!OFFICE_SETTINGS.test(homePath)) return bytes;
  const putOff = (_: string, before: string, name: string): string =>
    `${before}${NEVER_AGAIN / (name === "LastTipOfTheDayShown" ? DAY_MS : 1000)}`;
  return Buffer.from(Buffer.from(bytes).toString("latin1").replace(LAST_SHOWN, putOff), "latin1");
}
