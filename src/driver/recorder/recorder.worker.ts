import { messageOf } from "../../core/errors";
import type { Order, Report } from "./messages";
import { Recording } from "./recording";

declare const self: Worker;

const REPORT_INTERVAL_MS = 1000;
/** A long log is reported less often, so that reporting takes the same share of the time. */
const REPORT_MS_PER_STEP = 10;

const report = (message: Report): void => self.postMessage(message);
let recording: Recording | undefined;
let reporting: Timer | undefined;

function reportChanges(of: Recording, reported?: bigint | number): void {
  const steps = of.isJudged ? of.steps : undefined;
  const digest = steps ? Bun.hash(JSON.stringify(steps)) : reported;
  if (steps?.length && digest !== reported) report({ kind: "steps", steps });
  const waitMs = Math.max(REPORT_INTERVAL_MS, (steps?.length ?? 0) * REPORT_MS_PER_STEP);
  reporting = setTimeout(reportChanges, waitMs, of, digest);
}

async function obey(order: Order): Promise<void> {
  if (order.kind === "start") {
    const { access, home, prompt, byPerson } = order;
    recording = await Recording.start(access, home, {
      prompt,
      byPerson,
      onPassword: () => report({ kind: "password" }),
    });
    if (order.reportsSteps) reportChanges(recording);
    report({ kind: "started" });
  } else if (order.kind === "count") {
    report({ kind: "counted", count: (await recording?.countSteps()) ?? 0 });
  } else {
    clearTimeout(reporting);
    report({ kind: "stopped", steps: (await recording?.stop()) ?? [] });
  }
}

self.onmessage = ({ data }: MessageEvent<Order>) =>
  obey(data).catch((error: unknown) => report({ kind: "failed", message: messageOf(error) }));
