import type { Document } from "../document/model.js";
import { InputError } from "../support/errors.js";

function differentText(place: string, difference: string): InputError {
  return new InputError(
    `the key and the response are over different text: ${place}: ${difference}`,
  );
}

function requireSameWords(key: Document, response: Document): void {
  const shown = (form: string | undefined): string =>
    form === undefined ? "no more words" : JSON.stringify(form);
  for (let index = 0; index < Math.max(key.sentences.length, response.sentences.length); index++) {
    const [gold, found] = [key.sentences[index], response.sentences[index]];
    const { id } = gold ?? found!;
    const place = `document ${key.id}, sentence ${index + 1}${id ? ` (${id})` : ""}`;
    if (!gold || !found) throw differentText(place, `the ${gold ? "response" : "key"} lacks it`);
    for (let word = 0; word < Math.max(gold.tokens.length, found.tokens.length); word++) {
      const [a, b] = [gold.tokens[word]?.form, found.tokens[word]?.form];
      if (a === b) continue;
      const difference = `the key has ${shown(a)} and the response ${shown(b)}`;
      throw differentText(`${place}, word ${word + 1}`, difference);
    }
  }
}

/**
 * Each key document with its response, which must have the same words in the same sentences.
 * They pair by id. Those that are left pair in order, since an id may be only a file's name.
 */
export function pairDocuments(
  key: readonly Document[],
  response: readonly Document[],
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
    throw differentText(`document ${id}`, `the ${lacking} lacks it (${sizes})`);
  }
  let next = 0;
  return key.map((document, index) => {
    const counterpart = namesakes[index] ?? left[next++]!;
    requireSameWords(document, counterpart);
    return [document, counterpart];
  });
}
