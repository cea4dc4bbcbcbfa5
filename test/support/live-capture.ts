import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REA } from "./rea";
import { scratchFolder } from "./scratch";

export interface LiveCaptureOptions {
  env: Record<string, string | undefined>;
  cwd?: string;
  output?: string;
  /** Words in front of the executable, such as `setpriv …`. */
  through?: string[];
  /** A copy of the executable to run instead. */
  executable?: string;
}

/** The compiled `rea capture`, driven as a script drives it: lines in, events out. */
export function startCapture(words: string[], options: LiveCaptureOptions) {
  const output = options.output ?? join(scratchFolder(), "capture");
  const child = Bun.spawn(
    [...(options.through ?? []), options.executable ?? REA, "capture", "--output", output, ...words],
    {
      env: options.env,
      cwd: options.cwd ?? options.env.HOME,
      stdio: ["pipe", "pipe", "pipe"],
    },
  );
  const stdout = child.stdout.text();
  const updates: { phase: string; message: string; event?: { kind: string; [key: string]: unknown } }[] = [];
  let stderr = "";
  let closed = false;
  let news = Promise.withResolvers<void>();
  const reading = (async () => {
    const decoder = new TextDecoder();
    let parsed = 0;
    for await (const chunk of child.stderr) {
      stderr += decoder.decode(chunk, { stream: true });
      const lines = stderr.split("\n").slice(0, -1);
      for (const line of lines.slice(parsed)) if (line.startsWith("{")) updates.push(JSON.parse(line).rea_progress);
      parsed = lines.length;
      news.resolve();
    }
    closed = true;
    news.resolve();
  })();

  /** The first event of this kind, and of this name if one is given. */
  const event = async (kind: string, name?: string) => {
    for (;;) {
      const found = updates.find(
        (each) => each.event?.kind === kind && (name === undefined || each.event.name === name),
      );
      if (found) return { ...found.event, message: found.message };
      if (closed) throw new Error(`the capture ended without the event ${kind} ${name ?? ""}:\n${stderr}`);
      await news.promise;
      news = Promise.withResolvers<void>();
    }
  };
  const send = (text: string) => {
    child.stdin.write(`${text}\n`);
    child.stdin.flush();
  };
  const finished = async () => {
    await Promise.all([child.exited, reading]);
    const json = JSON.parse((await stdout) || "null");
    return {
      exitCode: child.exitCode,
      json,
      result: json?.normalized_result,
      limitations: json?.limitations?.join("\n"),
      stderr,
    };
  };
  return {
    child,
    output,
    updates,
    event,
    send,
    finished,
    checkpoint(name: string) {
      send(`checkpoint ${name}`);
      return event("checkpoint", name);
    },
    stop() {
      send("stop");
      return finished();
    },
    content: (sha256: string) => readFileSync(join(output, "content", sha256), "utf8"),
    async [Symbol.asyncDispose]() {
      child.kill("SIGTERM");
      await child.exited;
    },
  };
}
