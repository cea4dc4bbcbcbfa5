/** The texts in a task, or in several: prompts, files, places and values. */
export function statedBy(task: unknown): string {
  if (typeof task === "string") return task.replaceAll("~1", "/");
  return typeof task === "object" && task !== null ? Object.values(task).map(statedBy).join("\n") : "";
}
