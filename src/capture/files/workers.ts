import { availableParallelism } from "node:os";
import { within } from "../../core/within";
import type { Reply, Tasks } from "./files.worker";

const MAX_THREADS = 4;
const DRAIN_MS = 2000;
const WORKER = Bun.main.startsWith("/$bunfs/")
  ? "./capture/files/files.worker.ts"
  : new URL("./files.worker.ts", import.meta.url).href;

interface Thread {
  worker: Worker;
  /** In the order in which the thread answers. */
  waiting: PromiseWithResolvers<unknown>[];
  failure?: Error;
}

function startThread(): Thread {
  const thread: Thread = { worker: new Worker(WORKER, { smol: true }), waiting: [] };
  thread.worker.onmessage = ({ data }: MessageEvent<Reply>) => {
    const next = thread.waiting.shift();
    if ("value" in data) next?.resolve(data.value);
    else next?.reject(Object.assign(new Error(data.error.message), { code: data.error.code }));
  };
  thread.worker.onerror = ({ message }) => {
    thread.failure = new Error(`A file thread failed: ${message}`);
    for (const { reject } of thread.waiting.splice(0)) reject(thread.failure);
  };
  return thread;
}

/** The threads that walk and copy. A call is rejected as soon as `signal` aborts, even if its thread is stuck. */
export class FileWorkers {
  private readonly threads = Array.from({ length: Math.min(MAX_THREADS, availableParallelism()) }, startThread);
  /** How many calls keep every thread busy while answers travel. */
  readonly capacity = this.threads.length * 3;

  private readonly closing = new Uint8Array(new SharedArrayBuffer(1));

  constructor(private readonly signal: AbortSignal) {}

  async run<Task extends keyof Tasks>(
    task: Task,
    input: Parameters<Tasks[Task]>[0],
  ): Promise<Awaited<ReturnType<Tasks[Task]>>> {
    this.signal.throwIfAborted();
    const thread = this.threads.reduce((best, each) => (each.waiting.length < best.waiting.length ? each : best));
    if (thread.failure) throw thread.failure;
    const answer = Promise.withResolvers<unknown>();
    thread.waiting.push(answer);
    thread.worker.postMessage({ task, input, closing: this.closing });
    const cancelled = Promise.withResolvers<never>();
    const cancel = (): void => cancelled.reject(this.signal.reason);
    this.signal.addEventListener("abort", cancel);
    try {
      return (await Promise.race([answer.promise, cancelled.promise])) as Awaited<ReturnType<Tasks[Task]>>;
    } finally {
      this.signal.removeEventListener("abort", cancel);
    }
  }

  /** Abandons the copies that are under way and waits for them, so that nothing appears in the content folder afterwards. */
  async close(): Promise<void> {
    Atomics.store(this.closing, 0, 1);
    const threads = this.threads.splice(0);
    await within(DRAIN_MS, Promise.allSettled(threads.flatMap(({ waiting }) => waiting.map(({ promise }) => promise))));
    for (const { worker } of threads) {
      worker.unref();
      worker.terminate();
    }
  }
}

/** Marks a promise that will be awaited later, or not at all once an earlier one has failed. */
export function awaitedLater<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {});
  return promise;
}
