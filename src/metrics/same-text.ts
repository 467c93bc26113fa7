import type { Document } from "../document/model.js";
import { sum } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { warn, type WorkOptions } from "../support/progress.js";

export interface TextOptions extends WorkOptions {
  /** Let a few words differ, with a warning, and let `_` stand for any word. */
  readonly lenient?: boolean;
}

/** The CoNLL-2012 scorer reads no words, and in its own test data up to 15% of them differ. */
const TOLERATED_SHARE = 0.2;

interface Difference {
  readonly message: string;
  /** A sentence or a word that one side lacks, so that positions cannot be compared. */
  readonly missing: boolean;
}

function differentText(difference: string): InputError {
  return new InputError(`the key and the response are over different text: ${difference}`);
}

function* differences(key: Document, response: Document, lenient?: boolean): Generator<Difference> {
  const shown = (form: string | undefined): string =>
    form === undefined ? "no more words" : JSON.stringify(form);
  for (let index = 0; index < Math.max(key.sentences.length, response.sentences.length); index++) {
    const [gold, found] = [key.sentences[index], response.sentences[index]];
    const { id } = gold ?? found!;
    const place = `document ${key.id}, sentence ${index + 1}${id ? ` (${id})` : ""}`;
    if (!gold || !found) {
      yield { message: `${place}: the ${gold ? "response" : "key"} lacks it`, missing: true };
      return;
    }
    for (let word = 0; word < Math.max(gold.tokens.length, found.tokens.length); word++) {
      const [a, b] = [gold.tokens[word]?.form, found.tokens[word]?.form];
      const missing = a === undefined || b === undefined;
      if (a === b || (lenient && !missing && (a === "_" || b === "_"))) continue;
      const message = `${place}, word ${word + 1}: the key has ${shown(a)} and the response ${shown(b)}`;
      yield { message, missing };
    }
  }
}

/** Returns the differences that are tolerated. */
function requireSameText(key: Document, response: Document, lenient?: boolean): string[] {
  const words = sum(key.sentences.map(({ tokens }) => tokens.length));
  const messages: string[] = [];
  for (const { message, missing } of differences(key, response, lenient)) {
    messages.push(message);
    if (missing || !lenient || messages.length > TOLERATED_SHARE * words) {
      throw differentText(messages[0]!);
    }
  }
  return messages;
}

/**
 * Each key document with its response, which must have the same words in the same sentences.
 * They pair by id. Those that are left pair in order, since an id may be only a file's name.
 */
export function pairDocuments(
  key: readonly Document[],
  response: readonly Document[],
  options: TextOptions = {},
): [key: Document, response: Document][] {
  const byId = new Map(response.map((document) => [document.id, document]));
  const namesakes = key.map(({ id }) => {
    const namesake = byId.get(id);
    byId.delete(id);
    return namesake;
  });
  const taken = new Set(namesakes);
  const left = response.filter((document) => !taken.has(document));
  if (key.length !== response.length) {
    const [lacking, { id }] =
      key.length > response.length
        ? ["response", key[namesakes.indexOf(undefined)]!]
        : ["key", left[0]!];
    const sizes = `documents: ${key.length} in the key, ${response.length} in the response`;
    throw differentText(`document ${id}: the ${lacking} lacks it (${sizes})`);
  }
  let next = 0;
  const pairs = key.map((document, index): [Document, Document] => [
    document,
    namesakes[index] ?? left[next++]!,
  ]);
  const tolerated = pairs.flatMap((pair) => requireSameText(...pair, options.lenient));
  if (tolerated.length > 0) {
    warn(
      options,
      `words that differ are compared by position (${tolerated.length} in all): ${tolerated[0]}`,
    );
  }
  return pairs;
}
