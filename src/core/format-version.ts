import { refusal } from "./errors";

/** Call before validating a stored file, so that one from a later release is refused by name and not as malformed. */
export function refuseNewerFormat(format: string, path: string, found: unknown, newestKnown: number): void {
  if (typeof found !== "number" || found <= newestKnown) return;
  throw refusal(
    "format_too_new",
    `${path} is in ${format} format ${found}; this rea reads up to format ${newestKnown}.`,
    "Install a newer rea.",
  );
}
