import * as z from "zod";

const PORT_RULE = "must be from 1024 to 65535";

/** A program without a window, such as a local web site. It starts in the home, and is ready once it listens on its port. */
export const serviceSchema = z.strictObject({
  command: z
    .array(z.string().refine((word) => !word.includes("\0"), "must hold no NUL"))
    .refine(([program]) => Boolean(program), "must begin with a program"),
  port: z.int().min(1024, PORT_RULE).max(65_535, PORT_RULE),
});

export const servicesSchema = z
  .array(serviceSchema)
  .refine((all) => new Set(all.map(({ port }) => port)).size === all.length, "must each have a port of their own");

export type Service = z.infer<typeof serviceSchema>;
