import { afterAll } from "bun:test";
import { removeScratchFolders } from "./scratch";

// The test runner ends without an "exit" event.
afterAll(removeScratchFolders);
