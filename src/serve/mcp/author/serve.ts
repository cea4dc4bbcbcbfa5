import { AuthoringFolder } from "../../../author/session/authoring-folder";
import { AuthoringSession } from "../../../author/session/authoring-session";
import { serveMcpOnStdio } from "../stdio";
import { authoringService } from "./service";

/** Serves until the client is gone or `signal` aborts, and returns once nothing is left running. */
export async function serveAuthoring(output: string, signal: AbortSignal): Promise<void> {
  // A replay keeps its contexts there. Without the variable they go to the private desktop's folder, and end with it.
  delete process.env.XDG_RUNTIME_DIR;
  await using session = new AuthoringSession(new AuthoringFolder(output));
  await serveMcpOnStdio(authoringService(session), signal);
}
