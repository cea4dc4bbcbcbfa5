import { chmodSync, rmSync } from "node:fs";
import { connect, createServer, type Server } from "node:net";
import { CONTAINER } from "../../bundle/container-layout";
import { asReaError, type ErrorJson, errnoOf, ReaError } from "../../core/errors";
import type { ExitStatus } from "../../core/exit-status";

// One request and one answer, each a line of JSON, on a Unix socket. The socket's place decides who may ask.

/** Only root may ask for a grade: an agent that could have its own checks graded would learn what the files hold. */
export const CONTROL_SOCKET = `${CONTAINER.privateFolder}/control.sock`;
/** For anybody, because Harbor's oracle is the agent's user. */
export const SOLVE_SOCKET = `${CONTAINER.publicFolder}/solve.sock`;

type Answer<Result> = { result: Result } | { error: ErrorJson; status: ExitStatus };

async function answerWith(work: () => Promise<unknown>): Promise<Answer<unknown>> {
  try {
    return { result: await work() };
  } catch (thrown) {
    const error = asReaError(thrown);
    return { error: error.toJSON(), status: error.exitStatus };
  }
}

export async function listen(
  path: string,
  limits: { mode: number; maxRequestLength: number },
  handle: (request: unknown) => Promise<unknown>,
): Promise<Server> {
  const server = createServer((socket) => {
    let line = "";
    const receive = async (chunk: string): Promise<void> => {
      line += chunk;
      if (line.length > limits.maxRequestLength) socket.destroy();
      if (socket.destroyed || !chunk.endsWith("\n")) return;
      socket.off("data", receive);
      socket.end(JSON.stringify(await answerWith(() => handle(JSON.parse(line)))));
    };
    socket.setEncoding("utf8").on("data", receive);
    socket.on("error", () => socket.destroy());
  });
  rmSync(path, { force: true });
  await new Promise<void>((resolve, reject) => server.once("error", reject).listen(path, resolve));
  chmodSync(path, limits.mode);
  return server;
}

/** The answer, or undefined when nobody is there to give one. An error of the other side is thrown here. */
export async function request<Result>(path: string, message: unknown): Promise<Result | undefined> {
  let text = "";
  try {
    const socket = connect(path).setEncoding("utf8");
    socket.write(`${JSON.stringify(message)}\n`);
    for await (const chunk of socket) text += chunk;
  } catch (error) {
    if (!["ENOENT", "ECONNREFUSED", "ECONNRESET", "EPIPE"].includes(errnoOf(error) ?? "")) throw error;
  }
  if (text === "") return undefined;
  const answer: Answer<Result> = JSON.parse(text);
  if ("result" in answer) return answer.result;
  const { code, message: cause, remediation, details } = answer.error;
  throw new ReaError(answer.status, code, cause, remediation, details);
}
