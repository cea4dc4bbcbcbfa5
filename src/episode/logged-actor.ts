import { isActionLog, runScript, type Script } from "../desktop/script";
import type { LogStep } from "../driver/log/step";
import { WindowNumbers } from "../driver/log/window-numbers";
import { WrittenFiles } from "../driver/log/written-files";
import { RECORDING_VARIABLE } from "../driver/recorder/announcements";
import { type Recorder, type RecorderOptions, startRecorder } from "../driver/recorder/recorder";
import { scripted } from "./actors";
import type { Actor } from "./play";
import type { Conditions } from "./setup";

type Terms = Pick<Conditions, "scriptTimeoutSeconds" | "passwords">;

export interface LoggedActor extends AsyncDisposable {
  actor: Actor;
  /** Ends the log. Ask once the files are at rest, so that a late save is noted too. */
  steps(): Promise<LogStep[]>;
}

/** A log needs no recorder, which would miss what it does through the accessibility tree. Its own steps are described anew. */
function annotated(log: Script, terms: Terms): LoggedActor {
  const numbers = new WindowNumbers();
  const sent: { step: LogStep; sentAt: number }[] = [];
  let files: WrittenFiles | undefined;
  const actor = scripted(log, terms, {
    onSent({ step: { written: _written, writtenAfterMs: _after, ...step }, sentAt, scene, window }) {
      for (const field of step.withheld ?? []) step.input = { ...step.input, [field]: undefined };
      const popup = step.pauseMs === undefined && scene.popups.length > 0 ? "open" : step.popup;
      sent.push({ step: { ...step, popup, ...(window && { window: numbers.describe(window) }) }, sentAt });
      files?.noteStep(sentAt);
    },
  });
  return {
    actor(environment, job) {
      files = new WrittenFiles(environment.desktop.home);
      return actor(environment, job);
    },
    async steps() {
      files?.look();
      return sent.map(({ step, sentAt }) => ({ ...step, ...files?.after(sentAt) }));
    },
    async [Symbol.asyncDispose]() {},
  };
}

/** Keeps the steps of whoever works the desktop: a script, an action log, or any actor, such as a person. */
export function loggedActor(who: Script | Actor, terms: Terms, options: RecorderOptions = {}): LoggedActor {
  if (typeof who !== "function" && isActionLog(who)) return annotated(who, terms);
  let recorder: Recorder | undefined;
  return {
    async actor(environment, job) {
      const { desktop } = environment;
      recorder = await startRecorder(desktop, options);
      if (typeof who === "function") return who(environment, job);
      const env = { ...desktop.env, [RECORDING_VARIABLE]: "1" };
      await runScript({ ...desktop, env }, who, job.signal, terms.scriptTimeoutSeconds);
    },
    steps: async () => (await recorder?.stop()) ?? [],
    [Symbol.asyncDispose]: async () => recorder?.[Symbol.asyncDispose](),
  };
}
