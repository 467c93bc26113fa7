import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { errorAt, messageOf } from "../support/errors.js";

export interface WordPieces {
  /** One word's piece ids; never none. The tokenizer gives no offsets, so words go in singly. */
  idsOf(word: string): readonly number[];
  spell(id: number): string;
  readonly start: number;
  readonly separator: number;
}

/** The reference tokenizer makes each of these a word; the JavaScript one stops at U+FFFF. */
const RARE_IDEOGRAPH = /[\u{20000}-\u{2a6df}\u{2a700}-\u{2ceaf}\u{2f800}-\u{2fa1f}]/gu;

export async function loadWordPieces(folder: string): Promise<WordPieces> {
  const { Tokenizer } = await import("@huggingface/tokenizers");
  const path = join(folder, "tokenizer.json");
  let tokenizer: InstanceType<typeof Tokenizer>;
  try {
    // Without added tokens, a "[SEP]" in the user's text stays text.
    const definition = { ...JSON.parse(await readFile(path, "utf8")), added_tokens: [] };
    tokenizer = new Tokenizer(definition, {});
  } catch (error) {
    throw errorAt(path, undefined, `not a tokenizer: ${messageOf(error)}`);
  }
  const special = (piece: string): number => {
    const id = tokenizer.token_to_id(piece);
    if (id === undefined) throw errorAt(path, undefined, `the vocabulary has no ${piece}`);
    return id;
  };
  const unknown = special("[UNK]");
  const known = new Map<string, readonly number[]>();
  return {
    idsOf(word) {
      if (!known.has(word)) {
        const spaced = word.replace(RARE_IDEOGRAPH, " $& ");
        const { ids } = tokenizer.encode(spaced, { add_special_tokens: false });
        known.set(word, ids.length > 0 ? ids : [unknown]);
      }
      return known.get(word)!;
    },
    spell: (id) => tokenizer.id_to_token(id) ?? "[UNK]",
    start: special("[CLS]"),
    separator: special("[SEP]"),
  };
}
