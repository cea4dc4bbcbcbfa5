import { copyFileSync, rmSync } from "node:fs";
import type { Driver } from "../../driver/driver";
import { ActionLog } from "../../driver/log/action-log";
import type { ClientWindow } from "../../driver/x11/windows";
import { EnvironmentDriver } from "../../episode/agent";
import { readEnding } from "../../episode/ending";
import { Environment } from "../../episode/environment";
import type { Conditions } from "../../episode/setup";
import { readSettings } from "../../host/settings";
import { argumentsIn, recipeSetup } from "../recipe-setup";
import { installedApplication } from "./installed";
import { Snapshot } from "./snapshot";
import { replaceFolder, type Workspace } from "./workspace";

/** The application on a private desktop, from its starting home, with a log of every action since. */
export class Recording implements AsyncDisposable {
  private readonly driving: EnvironmentDriver;

  private constructor(
    private readonly environment: Environment,
    readonly window: ClientWindow,
    readonly log: string,
  ) {
    const { blockedApplications } = readSettings(process.env);
    rmSync(log, { force: true });
    this.driving = new EnvironmentDriver(environment, { blockedApplications, listeners: [new ActionLog(log)] });
  }

  get driver(): Driver {
    return this.driving.driver;
  }

  /** Resolves when the window is ready. When it throws, nothing is left running. */
  static async start(workspace: Workspace, conditions: Conditions, signal: AbortSignal): Promise<Recording> {
    const { start } = workspace;
    const entry = installedApplication(start.desktop_entry ?? "");
    const launch = (homeSpelling: string) => ({
      command: [...entry.command, ...argumentsIn(start, homeSpelling)],
      cwd: entry.workingDirectory,
    });
    const environment = new Environment(
      { ...recipeSetup(start, [workspace.output.root]), title: entry.name, launch },
      { ...conditions, patient: true },
    );
    try {
      const window = await environment.reset(signal, workspace.path("failure.png"));
      return new Recording(environment, window, workspace.path("actions.jsonl"));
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
      const settled = await readEnding(
        this.environment,
        { readAfter: "settle", keepHome: snapshot.settledHome },
        signal,
      );
      copyFileSync(this.log, snapshot.log);
      if (!quit) return { filesSettled: settled.files_settled };
      const closing = { readAfter: "quit", keepHome: snapshot.quitHome, toleratesFault: () => true } as const;
      const ending = await readEnding(this.environment, closing, signal);
      const forced = ending.quit === "sigterm" || ending.quit === "sigkill";
      const warning = "The application did not close when asked, and was ended. It may have had unsaved changes.";
      return { filesSettled: ending.files_settled, ...(forced && { warning }) };
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.driving[Symbol.dispose]();
    await this.environment[Symbol.asyncDispose]();
  }
}
