import { isOfFile } from "../../capture/announcements";
import type { CaptureResult } from "../../capture-format/capture";
import type { EndReason } from "../../capture-format/session";
import { counted } from "../../core/counted";
import type { Evidence } from "../../core/evidence";
import { shellQuote } from "../../core/shell-quote";
import { type Paint, printable, table } from "../terminal";
import { describeLimitations } from "./limitations";

export const CAPTURE_PROMPT = [
  "",
  "Do the task in the application, and save. A checkpoint records the files as they are at that moment.",
  "  Enter          take a checkpoint",
  "  a name, Enter  take a checkpoint with that name",
  "  stop, Enter    finish (closing the application does too)",
  "",
].join("\n");

const ENDINGS: Record<EndReason, string> = {
  stop: "stopped",
  exit: "the application exited",
  time_limit: "the time limit was reached",
  cancelled: "cancelled",
};

function size(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${["bytes", "KiB", "MiB", "GiB"][power]}`;
}

export function describeCapture(evidence: Evidence<CaptureResult>, folder: string, paint: Paint): string[] {
  const { application, session, state } = evidence.normalized_result;
  const installed = application.package;
  const checkpoints = state.checkpoints.map(({ name, changes }, index) =>
    index === 0 ? name : `${name} (${counted(changes.filter(isOfFile).length, "file")})`,
  );
  const rows = [
    ["Package", installed.kind === "dpkg" ? `${installed.name} ${installed.version}` : installed.kind],
    ["Window class", session.window_class ?? "none seen"],
    ["Session", `${Math.round(session.duration_ms / 1000)} s, ${ENDINGS[session.end_reason]}`],
    ["Checkpoints", checkpoints.join(", ")],
    ["Retained", `${counted(state.content.files, "file")}, ${size(state.content.bytes)} (private data)`],
  ];
  return [
    "",
    paint("bold", printable(`Captured ${application.name} in ${folder}`)),
    ...table(rows.map(([label, value = ""]) => [`  ${label}`, printable(value)])),
    ...describeLimitations(evidence.limitations, paint),
    ...(session.windows.length > 0 ? ["", `Next: ${paint("cyan", printable(`rea state ${shellQuote(folder)}`))}`] : []),
  ];
}
