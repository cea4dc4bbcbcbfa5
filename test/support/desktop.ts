import { scratchFolder } from "./scratch";

async function firstLine(stream: ReadableStream<Uint8Array>) {
  let text = "";
  for await (const chunk of stream.values({ preventCancel: true })) {
    text += Buffer.from(chunk).toString();
    if (text.includes("\n")) return text.slice(0, text.indexOf("\n"));
  }
  throw new Error("a program of the test desktop ended before it was ready");
}

/** Asks again until `probe` gives something truthy, for conditions that announce themselves in no other way. */
export async function until<T>(what: string, probe: () => T | Promise<T>, timeoutMs = 60_000) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await Bun.sleep(25)) {
    const value = await probe();
    if (value) return value as NonNullable<T>;
  }
  throw new Error(`timed out waiting for ${what}`);
}

/** Xvfb, Openbox and a session bus of the test's own. Programs started with `env` see them and a scratch home. */
export async function startTestDesktop(options: { home?: string; windowManager?: boolean; screen?: string } = {}) {
  if (process.env.REA_QUICK_TESTS) throw new Error("build/quick-tests.ts chose a test that needs a desktop");
  const home = options.home ?? scratchFolder();
  const env: Record<string, string> = {
    PATH: "/usr/local/bin:/usr/bin:/bin",
    LANG: "C.UTF-8",
    HOME: home,
    XDG_RUNTIME_DIR: scratchFolder(),
  };
  const started: Bun.Subprocess[] = [];
  const spawn = (command: string[], extraEnv: Record<string, string> = {}) => {
    const child = Bun.spawn(command, { env: { ...env, ...extraEnv }, cwd: home, stderr: "ignore", detached: true });
    started.push(child);
    return child;
  };

  const server = spawn([
    "Xvfb",
    "-displayfd",
    "1",
    "-screen",
    "0",
    `${options.screen ?? "1280x800"}x24`,
    "-nolisten",
    "tcp",
    "-noreset",
  ]);
  env.DISPLAY = `:${await firstLine(server.stdout)}`;
  const address = `--address=unix:path=${env.XDG_RUNTIME_DIR}/bus`;
  env.DBUS_SESSION_BUS_ADDRESS = await firstLine(
    spawn(["dbus-daemon", "--session", address, "--print-address"]).stdout,
  );
  const manager =
    options.windowManager === false ? undefined : spawn(["openbox", "--sm-disable"], { HOME: scratchFolder() });
  const published = () => Bun.spawnSync(["xprop", "-root", "_NET_CLIENT_LIST"], { env }).stdout.includes("WINDOW");
  if (manager) await until("the window manager", published);

  const stop = async () => {
    for (const child of started.splice(0).reverse()) {
      try {
        // Xvfb removes its socket only when asked to leave.
        process.kill(-child.pid, child === server ? "SIGTERM" : "SIGKILL");
      } catch {}
      await child.exited;
    }
  };
  return { env, home, server, manager, spawn, stop, [Symbol.asyncDispose]: stop };
}

export type TestDesktop = Awaited<ReturnType<typeof startTestDesktop>>;
