import type { Desktop } from "../desktop/desktop";
import { type DesktopAccess, desktopAccessOf } from "../driver/desktop-access";
import { Driver, type DriverOptions } from "../driver/driver";
import { trailListener } from "../driver/trail/listener";
import { trailIn } from "../driver/trail/trail";
import type { Environment } from "./environment";
import type { Actor } from "./play";

// This actor has a file of its own because it loads the driver, which would slow the start of every other actor.

type AgentOptions = Pick<DriverOptions, "listeners"> & Pick<DesktopAccess, "blockedApplications">;

/** The driver of whichever desktop an environment has now. A reset brings a new one, without the old contexts. */
export class EnvironmentDriver implements Disposable {
  private current: { desktop: Desktop; driver: Driver } | undefined;

  constructor(
    private readonly environment: Environment,
    private readonly options: AgentOptions = {},
  ) {}

  get driver(): Driver {
    const { desktop } = this.environment;
    if (this.current?.desktop !== desktop) {
      this.current?.driver.close();
      const { blockedApplications } = this.options;
      const trail = trailIn(desktop.env);
      const listeners = [...(this.options.listeners ?? []), ...(trail ? [trailListener(trail)] : [])];
      const access = { ...desktopAccessOf(desktop.env), ...desktop.address, blockedApplications, isEnvironment: true };
      this.current = { desktop, driver: new Driver(access, { listeners }) };
    }
    return this.current.driver;
  }

  [Symbol.dispose](): void {
    this.current?.driver.close();
  }
}

/** An actor that is not trusted: it gets the driver and nothing else, and loses that when `act` returns. */
export function agent(act: (driver: Driver, signal: AbortSignal) => Promise<void>, options?: AgentOptions): Actor {
  return async (environment, { signal }) => {
    using driving = new EnvironmentDriver(environment, options);
    const { driver } = driving;
    await act(driver, signal);
    await driver.releaseHeld();
  };
}
