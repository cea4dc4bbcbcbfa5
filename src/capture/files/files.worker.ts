import { errnoOf, messageOf } from "../../core/errors";
import { basename, dirname } from "../../host/path";
import { type CopyRequest, copyFile, type Retention } from "./copy";
import { entryCount, type FolderRequest, type Listed, listEntries, listFolder } from "./listing";

declare const self: Worker;

/** Shared with the main thread, which sets it to 1 when it wants no more work done. */
let closing: Uint8Array = new Uint8Array(1);

/** Everything that may block on the user's disk, kept off the thread that samples and hears Ctrl-C. */
const TASKS = {
  listRoots: (roots: string[]) => roots.map((root) => listEntries(dirname(root), [basename(root)])),
  listFolders({ folders, limit }: { folders: FolderRequest[]; limit: number }) {
    let left = limit;
    return folders.map((request): Listed => {
      const listed = listFolder(request, left);
      left -= entryCount(listed.listing);
      return listed;
    });
  },
  async copyFiles({ files, contentFolder }: { files: CopyRequest[]; contentFolder?: string }) {
    const destination = { contentFolder, abandoned: () => Atomics.load(closing, 0) === 1 };
    const outcomes: Retention[] = [];
    for (const file of files) outcomes.push(await copyFile(file, destination));
    return outcomes;
  },
};

export type Tasks = typeof TASKS;
export type Reply = { value: unknown } | { error: { message: string; code?: string } };

async function answer(task: keyof Tasks, input: never): Promise<Reply> {
  try {
    return { value: await TASKS[task](input) };
  } catch (error) {
    return { error: { message: messageOf(error), code: errnoOf(error) } };
  }
}

/** Tasks run one at a time, and are answered in the order of asking. */
let queue = Promise.resolve();

self.onmessage = ({ data }: MessageEvent<{ task: keyof Tasks; input: never; closing: Uint8Array }>) => {
  closing = data.closing;
  queue = queue.then(async () => self.postMessage(await answer(data.task, data.input)));
};
