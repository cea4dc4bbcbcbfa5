import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { startLineServer } from "./private-desktop";
import { run } from "./rea";
import { scratchFolder } from "./scratch";

export function withAct<Server extends Awaited<ReturnType<typeof startLineServer>>>(server: Server) {
  return { ...server, act: (actions: unknown[], more = {}) => server.ask("act", { actions, ...more }) };
}

/** `rea provider` on the desktop that `env` names. */
export async function startProvider(env: Record<string, string>, words: string[] = []) {
  return withAct(await startLineServer(["provider", ...words], env));
}

/** What ImageMagick says about a part of a picture, such as `%[fx:maxima]` for `100x100+0+0`. */
export async function measurePicture({ data }: { data: string }, format: string, crop = "100%") {
  const file = join(scratchFolder(), "picture.png");
  writeFileSync(file, Buffer.from(data, "base64"));
  return (await run(["convert", file, "-crop", crop, "+repage", "-format", format, "info:"])).stdout;
}
