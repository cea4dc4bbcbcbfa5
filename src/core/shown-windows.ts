import * as z from "zod";

/** The windows as an episode left them. */
export const shownWindowsSchema = z.array(
  z.object({
    class: z.string(),
    title: z.string(),
    active: z.boolean(),
    /** Of the page that a browser has loaded, whatever is typed in its address bar. */
    address: z.string().optional(),
  }),
);

export type ShownWindow = z.infer<typeof shownWindowsSchema>[number];
