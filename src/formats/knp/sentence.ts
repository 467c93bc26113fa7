import type { Dependency, Phrase, Role, Sentence, Token } from "../../document/model.js";
import { RELATION_OF_ROLE } from "../../document/relations.js";
import { COPULA, DEPENDENT_WORDS, PARTICLE, SUFFIX, SYMBOL } from "../../languages/juman.js";
import type { BasePhrase, Block, Word } from "./blocks.js";

/** A base phrase without its particles and punctuation. It is what mentions and candidates span. */
export interface Core {
  readonly phrase: Phrase;
  readonly nominal: boolean;
}

const ROLE_OF_PARTICLE = new Map<string | undefined, Role>([
  ["は", "topic"],
  ["が", "subject"],
  ["を", "object"],
  ["に", "indirect-object"],
]);
const NAME_CLASSES = new Set<string | undefined>([
  "PERSON",
  "ORGANIZATION",
  "LOCATION",
  "ARTIFACT",
]);
const RELATION_OF_ATTACHMENT = new Map([
  ["P", "conj"],
  ["I", "conj"],
  ["A", "appos"],
]);
const RELATION_OF_TAG = new Map([
  ["ADP", "case"],
  ["AUX", "aux"],
  ["VERB", "aux"],
  ["PUNCT", "punct"],
]);

const isContent = (word: Word): boolean => !DEPENDENT_WORDS.has(word.pos);
const isNoun = (word: Word): boolean => ["NOUN", "PROPN", "PRON", "NUM"].includes(word.upos);

/** The first content word, or the last of the nouns that start there. */
function headOf(words: readonly Word[]): number {
  let head = words.findIndex(isContent);
  if (head < 0)
    return Math.max(
      0,
      words.findIndex((word) => word.pos !== SYMBOL && word.pos !== PARTICLE),
    );
  const continues = (word?: Word): boolean => word !== undefined && isContent(word) && isNoun(word);
  while (continues(words[head]) && continues(words[head + 1])) head++;
  return head;
}

function coreOf({ words, entityClass }: BasePhrase, sentence: number, offset: number): Core {
  const head = headOf(words);
  let [start, end] = [0, head + 1];
  while (start < head && words[start]!.pos === SYMBOL) start++;
  while (words[end]?.pos === SUFFIX || words[end]?.upos === "VERB") end++;
  const nominal = isNoun(words[end - 1]!);
  const particle = words.slice(end).findLast((word) => word.pos === PARTICLE)?.form;
  const phrase: Phrase = {
    sentence,
    start: offset + start,
    end: offset + end,
    head: offset + head,
    role: (nominal && ROLE_OF_PARTICLE.get(particle)) || "other",
    ...(NAME_CLASSES.has(entityClass) && { nameType: entityClass!.toLowerCase() }),
  };
  return { phrase, nominal };
}

export function coresOf({ phrases }: Block, sentence: number): Core[] {
  let offset = 0;
  return phrases.map((phrase) => {
    const core = coreOf(phrase, sentence, offset);
    offset += phrase.words.length;
    return core;
  });
}

function outerDependency(
  { parent, attachment }: BasePhrase,
  role: Role,
  cores: readonly Core[],
): Dependency {
  if (parent < 0) return { head: -1, relation: "root" };
  const relation = RELATION_OF_ATTACHMENT.get(attachment) ?? RELATION_OF_ROLE[role];
  return { head: cores[parent]!.phrase.head, relation };
}

function innerRelation({ pos, upos }: Word): string {
  return pos === COPULA ? "cop" : (RELATION_OF_TAG.get(upos) ?? "compound");
}

/** A base phrase's head depends on its parent's head, and its other words on its own. */
export function sentenceOf(block: Block, cores: readonly Core[]): Sentence {
  const tokens: Token[] = [];
  block.phrases.forEach((base, index) => {
    const { head, role } = cores[index]!.phrase;
    for (const word of base.words) {
      const { form, lemma, pos, subclass, upos } = word;
      const dependency =
        tokens.length === head
          ? outerDependency(base, role, cores)
          : { head, relation: innerRelation(word) };
      const xpos = subclass === "*" ? pos : `${pos}-${subclass}`;
      tokens.push({ form, spaceAfter: false, lemma, upos, xpos, dependency });
    }
  });
  return {
    id: block.id,
    tokens,
    phrases: cores.filter((core) => core.nominal).map((core) => core.phrase),
    ...(block.parenthetical && { parenthetical: true }),
  };
}
