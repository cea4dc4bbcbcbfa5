import { accessSync, constants } from "node:fs";
import { messageOf } from "../../core/errors";
import { ExitStatus } from "../../core/exit-status";
import { DriverError, errorJsonOf } from "../../driver/errors";
import { withLocalDriver } from "../../driver/local-driver";
import type { Reply } from "../../driver/operation";
import { OPERATIONS } from "../../driver/operations/table";
import { dirname, resolve } from "../../host/path";
import { createPrivateFile, makePrivateFolder, occupantOf } from "../../host/private-files";
import { flattenReply } from "../../serve/tools";
import type { Invocation } from "../invocation";
import { type Answer, describeAnswer } from "../render/computer";
import type { Flags } from "./flags";
import type { Verb } from "./verbs";

const FAILURES = ["timeout", "provider_crashed", "screenshot_failed"];

function requireNewFile(path: string): void {
  try {
    if (occupantOf(path)) throw new Error("it exists");
    makePrivateFolder(dirname(path));
    accessSync(dirname(path), constants.W_OK);
  } catch (error) {
    throw new DriverError("invalid_argument", `Cannot write the screenshot to ${path}: ${messageOf(error)}.`, {
      remediation: "Name a new file in a folder that you may write.",
    });
  }
}

/** Moves the picture from the answer to a file. The action has happened by now, so a failure here is only an issue. */
function saveScreenshot(answer: Answer, path: string): boolean {
  const state = answer.freshState ?? answer;
  if (!state.screenshot?.data) return false;
  try {
    createPrivateFile(path, Buffer.from(state.screenshot.data, "base64"));
    state.screenshot = { ...state.screenshot, data: undefined, path };
    return true;
  } catch (error) {
    state.issues?.push(new DriverError("screenshot_failed", messageOf(error)).toJSON());
    return false;
  }
}

async function perform(run: Invocation, verb: Verb, flags: Flags, output: string | undefined): Promise<Reply> {
  try {
    const input = await verb.input(flags);
    if (output) requireNewFile(output);
    const log = typeof flags.log === "string" ? flags.log : undefined;
    return await withLocalDriver(process.env, { log, oneShot: true }, (driver) =>
      driver.perform(verb.operation, input, run.signal),
    );
  } catch (error) {
    return { dispatched: false, error: errorJsonOf(error) };
  }
}

export async function runVerb(run: Invocation, verb: Verb, flags: Flags): Promise<ExitStatus> {
  const output = typeof flags.screenshotOutput === "string" ? resolve(flags.screenshotOutput) : undefined;
  const reply = await perform(run, verb, flags, output);
  const { mutation } = OPERATIONS[verb.operation];
  const answer: Answer = flattenReply(reply, mutation);
  const unsaved = output && !saveScreenshot(answer, output);
  run.print(answer, (paint) => describeAnswer(answer, paint));
  if (reply.error?.code === "cancelled") return ExitStatus.interrupted;
  if (reply.error)
    return reply.dispatched || FAILURES.includes(reply.error.code) ? ExitStatus.failed : ExitStatus.refused;
  return answer.outcome?.state === "failed" || (unsaved && !mutation) ? ExitStatus.failed : ExitStatus.done;
}
