// The files of a small home for drafting: one note, and one file of settings.

export const [NOTE, SETTINGS] = ["Documents/meeting.txt", ".config/app/app.conf"];
export const note = (room: string, time = "ten") => ({ [NOTE]: `Meeting\nRoom: ${room}\nAt ${time}\n` });
export const settings = (keys: Record<string, unknown>) => ({
  [SETTINGS]: `[main]\n${Object.entries({ numbers: false, wrap: false, ...keys })
    .map((pair) => pair.join("="))
    .join("\n")}\n`,
});
export const NUMBERS = settings({ numbers: true });
