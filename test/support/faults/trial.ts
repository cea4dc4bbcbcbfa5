import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { digestOf } from "../../../src/author/ledger";
import { send } from "../../../src/host/owned-process";
import { isAlive, type ProcessStatus, readCommand, readStatus } from "../../../src/host/procfs";
import { startTestDesktop, type TestDesktop, until } from "../desktop";
import { processesNaming } from "../private-desktop";
import { REA } from "../rea";
import { scratchFolder } from "../scratch";
import { COMMANDS, type Command, type Ended, type Inputs, type Setting } from "./commands";
import { descendantsOf, makePlace, type OnSmallDisk } from "./place";

export const FAULTS = ["SIGKILL", "SIGTERM", "Ctrl-C", "full disk", "application killed", "display killed"] as const;
export type Fault = (typeof FAULTS)[number];

export const PROMISES = {
  files: "a user's file changed",
  processes: "a process was left",
  claims: "an output claimed more than was done",
  verdicts: "a wrong verdict",
  rerun: "it did not succeed when run again",
  ending: "it hung, or ended without naming a cause",
  litter: "hidden or temporary files were left for good",
} as const;

export interface Plan {
  command: string;
  /** Without one, the trial measures an undisturbed run. */
  fault?: Fault;
  /** After this long, or once this says so. */
  moment: number | ((setting: Setting) => unknown);
  solves: boolean;
  small: OnSmallDisk;
}

export interface Outcome {
  /** False when the command had ended before the fault could strike. */
  struck: boolean;
  firstMs: number;
  /** How the work was finished: by the first run after all, by the same command, or beside a result that rea kept. */
  finishedBy?: "the first run" | "the same command" | "another output" | "rea build";
  broken: { promise: keyof typeof PROMISES; what: string }[];
}

const HANG_MS = 240_000;
const CLEARING_MS = 15_000;
const DISPLAYS = ["Xvfb", "Xephyr"];

const programOf = ({ pid }: { pid: number }) => basename(readCommand(pid)[0] ?? "");

/** The compiled rea in a process group of its own, as a terminal starts it. */
function start(command: Command, words: string[], setting: Setting) {
  const { place, home } = setting;
  const session = command.usesOwnDesktop ? setting.desktop().env : { PATH: "/usr/bin:/bin", LANG: "C.UTF-8" };
  const env = { ...session, HOME: home, TMPDIR: place.temporary };
  const child = Bun.spawn([...place.through, REA, ...words], {
    env,
    cwd: home,
    stdio: ["pipe", "pipe", "pipe"],
    detached: true,
  });
  const printed = { stdout: "", stderr: "" };
  const follow = async (name: keyof typeof printed) => {
    for await (const chunk of child[name]) printed[name] += Buffer.from(chunk).toString();
  };
  const following = Promise.all([follow("stdout"), follow("stderr")]);
  const isOver = () => child.exitCode !== null || child.signalCode !== null;
  const terminal = {
    isOver,
    async event(kind: string) {
      await until(kind, () => isOver() || printed.stderr.includes(`"kind":"${kind}"`), HANG_MS);
      if (isOver()) throw new Error("rea has ended");
    },
    say(line: string) {
      child.stdin.write(`${line}\n`);
      child.stdin.flush();
    },
  };
  // A person whose work has gone wrong gives up.
  const giveUp = () => void (isOver() || process.kill(-child.pid, "SIGINT"));
  const attending = words[0] === "build" ? undefined : command.attend?.(terminal, setting).catch(giveUp);
  let hung = false;
  const timer = setTimeout(() => {
    hung = true;
    child.kill("SIGKILL");
  }, HANG_MS);
  const ended = child.exited.then(async (): Promise<Ended & { hung: boolean; said: string }> => {
    clearTimeout(timer);
    await Promise.all([attending, Promise.race([following, Bun.sleep(1000)])]);
    const json = await Promise.try(() => JSON.parse(printed.stdout)).catch(() => undefined);
    const said = `exit ${child.exitCode ?? child.signalCode}: ${JSON.stringify(json?.error ?? json?.normalized_result?.recipes?.[0]?.error ?? printed.stderr.slice(-600))}`;
    return { exitCode: child.exitCode, json, hung, said };
  });
  return { child, isOver, ended };
}

export class Trials implements AsyncDisposable {
  #desktop: TestDesktop | undefined;
  #inputsDigest: string | null;

  constructor(private readonly inputs: Inputs) {
    this.#inputsDigest = digestOf(inputs.folder);
  }

  async #ownDesktop(command: Command): Promise<void> {
    if (this.#desktop?.server.signalCode) await this[Symbol.asyncDispose]();
    if (command.usesOwnDesktop) this.#desktop ??= await startTestDesktop();
  }

  /** False while there is nothing yet to strike. */
  #strike(plan: Plan, pid: number, below: ProcessStatus[], { place }: Setting): boolean {
    if (plan.fault === "full disk") place.fill();
    else if (plan.fault === "Ctrl-C") process.kill(-pid, "SIGINT");
    else if (plan.fault === "SIGKILL" || plan.fault === "SIGTERM") process.kill(pid, plan.fault);
    else if (plan.fault === "display killed" && plan.command === "capture") this.#desktop.server.kill("SIGKILL");
    else {
      const wanted = plan.fault === "display killed" ? DISPLAYS : ["mousepad"];
      const victims = below.filter((each) => wanted.includes(programOf(each)));
      for (const victim of victims) send(victim, "SIGKILL");
      return victims.length > 0;
    }
    return true;
  }

  async play(plan: Plan): Promise<Outcome> {
    const command = COMMANDS[plan.command];
    await this.#ownDesktop(command);
    await using place = await makePlace(plan.small);
    const home = scratchFolder({ "Documents/diary.txt": "mine\n", ".profile": "mine\n" });
    const neighbour = place.seen(join(place.work, "out.txt"));
    writeFileSync(neighbour, "mine\n");
    const { inputs } = this;
    const setting: Setting = {
      inputs,
      place,
      home,
      output: join(place.work, "out"),
      solves: plan.solves,
      desktop: () => this.#desktop,
    };
    const outcome: Outcome = { struck: false, firstMs: 0, broken: [] };
    const broke = (promise: keyof typeof PROMISES) => (what: string) => void outcome.broken.push({ promise, what });
    const findings = { overclaims: broke("claims"), misjudges: broke("verdicts") };
    const known: ProcessStatus[] = [];

    const clearAway = async () => {
      const left = () => {
        const named = processesNaming(place.temporary).flatMap((pid) => readStatus(Number(pid)) ?? []);
        return [...new Map([...known, ...named].map((each) => [each.pid, each])).values()].filter(isAlive);
      };
      // docs/capture.md names the application, which may hold unsaved work. The user ends it.
      if (plan.command === "capture")
        for (const each of left()) if (programOf(each) === "mousepad") send(each, "SIGKILL");
      await until("the processes to end", () => left().length === 0, CLEARING_MS).catch(() => {
        broke("processes")(
          left()
            .map(({ pid }) => readCommand(pid).join(" ").slice(0, 100))
            .join("; "),
        );
        for (const each of left()) send(each, "SIGKILL");
      });
    };
    const finish = async (running: ReturnType<typeof start>, where = setting) => {
      const ended = await running.ended;
      await clearAway();
      place.free();
      const { hung, exitCode, json, said } = ended;
      const isSilent = exitCode !== null && exitCode !== 0 && json === undefined;
      if (hung || isSilent || json?.error?.code === "internal_error") broke("ending")(hung ? `hung; ${said}` : said);
      return { ...ended, isDone: await command.inspect(where, ended, findings) };
    };

    const began = performance.now();
    const running = start(command, command.words(setting), setting);
    const { moment } = plan;
    if (typeof moment === "number") await Promise.race([Bun.sleep(moment), running.child.exited]);
    else while (!running.isOver() && !moment(setting)) await Bun.sleep(1);
    while (plan.fault && !running.isOver() && !outcome.struck) {
      const below = descendantsOf(running.child.pid);
      known.push(...below);
      if (readStatus(running.child.pid)?.ended !== false) break;
      outcome.struck = this.#strike(plan, running.child.pid, below, setting);
      if (!outcome.struck) await Bun.sleep(20);
    }
    await running.child.exited;
    outcome.firstMs = performance.now() - began;
    const first = await finish(running);

    if (first.isDone) outcome.finishedBy = "the first run";
    else if (!outcome.struck) broke("rerun")(`it failed undisturbed: ${first.said}`);
    else {
      await this.#ownDesktop(command);
      const holdsWork = command.holdsWork?.(setting);
      const wayOn = holdsWork ? command.wayOn?.(setting) : undefined;
      const where = holdsWork && !wayOn ? { ...setting, output: `${setting.output}-2` } : setting;
      const again = await finish(start(command, wayOn ?? command.words(where), where), where);
      if (again.isDone) outcome.finishedBy = wayOn ? "rea build" : holdsWork ? "another output" : "the same command";
      else broke("rerun")(`${again.said}; at first ${first.said}`);
    }

    const hidden = new Bun.Glob("**/.*.partial").scanSync({ cwd: place.seen(place.work), dot: true, onlyFiles: false });
    // An error names its picture of the failure, which is there to be looked at.
    const temporary = readdirSync(place.seen(place.temporary)).filter((name) => !name.startsWith("rea-failure-"));
    const litter = [...(outcome.finishedBy === "another output" ? [] : hidden), ...temporary];
    if (litter.length > 0) broke("litter")(litter.join(", "));
    const mine = [neighbour, join(home, "Documents/diary.txt"), join(home, ".profile")];
    const digest = digestOf(inputs.folder);
    if (digest !== this.#inputsDigest || mine.some((path) => readFileSync(path, "utf8") !== "mine\n"))
      broke("files")("an input or a neighbour of the output differs");
    this.#inputsDigest = digest;
    return outcome;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#desktop?.stop();
    this.#desktop = undefined;
  }
}
