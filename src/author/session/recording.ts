import { copyFileSync, rmSync } from "node:fs";
import { copyHome } from "../../desktop/home-files";
import { Driver } from "../../driver/driver";
import { driverEnvironmentOf } from "../../driver/environment";
import { ActionLog } from "../../driver/log/action-log";
import type { ClientWindow } from "../../driver/x11/windows";
import { Environment } from "../../episode/environment";
import type { Conditions } from "../../episode/setup";
import { readSettings } from "../../host/settings";
import { argumentsIn, recipeSetup } from "../recipe-setup";
import { installedApplication } from "./installed";
import { Snapshot } from "./snapshot";
import { replaceFolder, type Workspace } from "./workspace";

/** The application on a private desktop, from its starting home, with a log of every action since. */
export class Recording implements AsyncDisposable {
  readonly driver: Driver;

  private constructor(
    private readonly environment: Environment,
    readonly window: ClientWindow,
    readonly log: string,
  ) {
    const { env, address } = environment.desktop;
    const { blockedApplications } = readSettings(process.env);
    rmSync(log, { force: true });
    this.driver = new Driver(
      { ...driverEnvironmentOf(env), ...address, blockedApplications },
      { listeners: [new ActionLog(log)] },
    );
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
      { ...conditions, patient: true, failureScreenshot: workspace.path("failure.png") },
    );
    try {
      return new Recording(environment, await environment.reset(signal), workspace.path("actions.jsonl"));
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
      const fault = await this.environment.application.fault(signal);
      if (fault) throw fault;
      const { home, filesSettled } = await this.settledHome(signal);
      copyFileSync(this.log, snapshot.log);
      copyHome(home, snapshot.settledHome);
      if (!quit) return { filesSettled };
      const ending = await this.environment.conclude("quit", signal);
      copyHome(home, snapshot.quitHome);
      const forced = ending.quit === "sigterm" || ending.quit === "sigkill";
      const warning = "The application did not close when asked, and was ended. It may have had unsaved changes.";
      return { filesSettled: ending.files_settled, ...(forced && { warning }) };
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.driver.close();
    await this.environment[Symbol.asyncDispose]();
  }
}
