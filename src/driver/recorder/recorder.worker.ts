import { messageOf } from "../../core/errors";
import type { Order, Report } from "./messages";
import { Recording } from "./recording";

declare const self: Worker;

const REPORT_INTERVAL_MS = 1000;

const report = (message: Report): void => self.postMessage(message);
let recording: Recording | undefined;
let reporting: Timer | undefined;

function reportChanges(of: Recording): Timer {
  let reported: unknown = [];
  return setInterval(() => {
    const steps = of.isJudged ? of.steps : undefined;
    if (!steps || Bun.deepEquals(steps, reported)) return;
    reported = structuredClone(steps);
    report({ kind: "steps", steps });
  }, REPORT_INTERVAL_MS);
}

async function obey(order: Order): Promise<void> {
  if (order.kind === "start") {
    recording = await Recording.start(order.access, order.home, () => report({ kind: "password" }));
    if (order.reportsSteps) reporting = reportChanges(recording);
    report({ kind: "started" });
  } else {
    clearInterval(reporting);
    report({ kind: "stopped", steps: (await recording?.stop()) ?? [] });
  }
}

self.onmessage = ({ data }: MessageEvent<Order>) =>
  obey(data).catch((error: unknown) => report({ kind: "failed", message: messageOf(error) }));
