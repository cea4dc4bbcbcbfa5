import { afterAll } from "bun:test";
import { lastCleanUps, removeScratchFolders } from "./scratch";

// The test runner ends without an "exit" event.
afterAll(async () => {
  for (const cleanUp of lastCleanUps) await cleanUp();
  removeScratchFolders();
}, 600_000);
