import type { Document } from "../document/model.js";

/** What a reader is told about the text that it is given. */
export interface ReadContext {
  /** The file's name as the user knows it, for messages. */
  readonly file: string;
  /** The id, genre and language to use where the text itself gives none. */
  readonly id: string;
  readonly genre: string;
  readonly language?: string;
  /** Reports what had to be left out, such as a dangling link, so that nothing is lost silently. */
  readonly warn: (message: string) => void;
}

/** Readers take decoded text: no byte order mark, NFC, and `\n` line ends. */
export type Reader = (text: string, context: ReadContext) => Document[];
