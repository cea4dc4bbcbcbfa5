import { copyFileSync, readFileSync } from "node:fs";
import type { Job } from "../../core/progress";
import type { Driver } from "../../driver/driver";
import type { CallListener } from "../../driver/listener";
import { ActionLog, readActionLog } from "../../driver/log/action-log";
import { passwordsAmong } from "../../driver/log/passwords";
import type { ReplayStep } from "../../driver/log/step";
import type { ClientWindow } from "../../driver/x11/windows";
import { replayed } from "../../episode/actors";
import { EnvironmentDriver } from "../../episode/agent";
import { readEndState } from "../../episode/end-state";
import { Environment } from "../../episode/environment";
import type { Conditions } from "../../episode/setup";
import { publishPrivateFile } from "../../host/private-files";
import { readSettings } from "../../host/settings";
import { applicationsOf } from "../recipe";
import { uncapturedSetup } from "../recipe-setup";
import { installedApplication } from "./installed";
import { Snapshot } from "./snapshot";
import { replaceFolder, type Workspace } from "./workspace";

/** The steps that a recording begins with. */
export interface Earlier {
  steps: readonly ReplayStep[];
  /** The same steps as they were logged. */
  lines: readonly string[];
  passwords: readonly string[];
}

/** The application on a private desktop, from its starting home, with a log of every action since. */
export class Recording implements AsyncDisposable {
  private readonly driving: EnvironmentDriver;
  /** What the log withheld. It stays in memory, so that an undo can type it again. */
  private readonly passwords: string[];

  private constructor(
    private readonly environment: Environment,
    readonly window: ClientWindow,
    readonly log: string,
    earlier: Earlier,
  ) {
    publishPrivateFile(log, earlier.lines.join(""));
    this.passwords = earlier.passwords.slice(0, earlier.steps.filter(({ password }) => password).length);
    const remembering: CallListener = {
      step: ({ input }, { withheld: [field] = [] }) => void (field && this.passwords.push(Object(input)[field])),
    };
    const { blockedApplications } = readSettings(process.env);
    const listeners = [new ActionLog(log), remembering];
    this.driving = new EnvironmentDriver(environment, { blockedApplications, listeners });
  }

  /** The log without its last `count` steps. */
  without(count: number): Earlier {
    const lines = readFileSync(this.log, "utf8")
      .split(/(?<=\n)/)
      .slice(0, -count);
    return { steps: readActionLog(this.log).slice(0, -count), lines, passwords: this.passwords };
  }

  get driver(): Driver {
    return this.driving.driver;
  }

  /** Resolves when the window is ready and `earlier` is played. When it throws, nothing is left running or has changed. */
  static async start(
    workspace: Workspace,
    conditions: Conditions,
    job: Job,
    earlier: Earlier = { steps: [], lines: [], passwords: [] },
  ): Promise<Recording> {
    const { start } = workspace;
    const applications = applicationsOf(start).map((each) => ({
      ...each,
      desktop_entry: installedApplication(each.desktop_entry ?? "").path,
    }));
    const setup = uncapturedSetup({ ...start, applications }, [workspace.output.root]);
    const environment = new Environment(setup, { ...conditions, patient: true });
    try {
      const window = await environment.reset(job.signal, workspace.path("failure.png"));
      const terms = { ...conditions, passwords: passwordsAmong(earlier.passwords) };
      if (earlier.steps.length > 0) await replayed(earlier.steps, terms)(environment, job);
      return new Recording(environment, window, workspace.path("actions.jsonl"), earlier);
    } catch (error) {
      await environment[Symbol.asyncDispose]();
      throw error;
    }
  }

  /** The live home, once its files are at rest. */
  async settledHome(signal: AbortSignal): Promise<{ home: string; filesSettled: boolean }> {
    const { files_settled } = await this.environment.conclude("settle", signal);
    return { home: this.environment.desktop.home, filesSettled: files_settled };
  }

  /** Keeps this moment in `folder`. With `quit`, also what the application writes as it closes. */
  snapshot(folder: string, quit: boolean, signal: AbortSignal) {
    return replaceFolder(folder, async (staging) => {
      const snapshot = new Snapshot(staging);
      const settled = await readEndState(
        this.environment,
        { readAfter: "settle", readsWindows: true, keepHome: snapshot.settledHome },
        signal,
      );
      copyFileSync(this.log, snapshot.log);
      if (!quit) return { filesSettled: settled.files_settled };
      const closing = { readAfter: "quit", keepHome: snapshot.quitHome, toleratesFault: () => true } as const;
      const end = await readEndState(this.environment, closing, signal);
      const forced = end.quit === "sigterm" || end.quit === "sigkill";
      const warning = "The application did not close when asked, and was ended. It may have had unsaved changes.";
      return { filesSettled: end.files_settled, ...(forced && { warning }) };
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.driving[Symbol.dispose]();
    await this.environment[Symbol.asyncDispose]();
  }
}
