import { runApart } from "../../apart/run-apart";
import type { MailFile, Message } from "./decode-messages";

export type MailView = { messages: Message[] };

declare module "../../view" {
  interface ViewByFormat {
    mail: MailView;
  }
}

/** One mbox, one message, or the files of a Maildir. */
export const readMail = (files: MailFile[]): MailView => ({ messages: runApart<Message[]>("mail", files) });
