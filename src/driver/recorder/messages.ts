import type { DesktopAccess } from "../desktop-access";
import type { LogStep } from "../log/step";

/** To the recorder's thread. */
export type Order =
  | { kind: "start"; access: DesktopAccess; home: string; prompt: string; byPerson: boolean; reportsSteps: boolean }
  | { kind: "count" }
  | { kind: "stop" };

/** From the recorder's thread. */
export type Report =
  | { kind: "started" }
  | { kind: "password" }
  | { kind: "steps"; steps: LogStep[] }
  | { kind: "counted"; count: number }
  | { kind: "stopped"; steps: LogStep[] }
  | { kind: "failed"; message: string };
