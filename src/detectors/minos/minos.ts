/**
 * Minos (Kaczmarek and Marcińczuk 2015), the rules that find Polish zero subjects, over NKJP tags.
 * A verb in the first or second person has one unless its pronoun is there. A verb in the third
 * has one unless it is impersonal or has an overt subject.
 */
import { verbAgreement } from "../../document/agreement.js";
import type { Document, Token } from "../../document/model.js";
import { nkjpMorphology } from "../../languages/nkjp.js";
import { InputError } from "../../support/errors.js";
import { clauseHead, hasParsedSubject } from "../clauses.js";
import { type Detector, zerosOnVerbs } from "../detector.js";
import { isImpersonal } from "./impersonal.js";
import { hasSubject } from "./subjects.js";
import { type Word, wordOf } from "./words.js";

export interface MinosOptions {
  /** Whether to believe a subject that a dependency parse shows. True by default. */
  readonly parse?: boolean;
}

const VERB_TAGS = new Set(["fin", "praet", "winien", "bedzie"]);

/** In "będzie czytał" the first verb stands for both. */
function endsFuture(words: readonly Word[], verb: number): boolean {
  const twoBefore = words.slice(Math.max(0, verb - 2), verb);
  return words[verb]!.tag === "praet" && twoBefore.some(({ tag }) => tag === "bedzie");
}

function hasZero(words: readonly Word[], verb: number): boolean {
  if (words[verb]!.form === "proszę" || endsFuture(words, verb)) return false;
  const agreement = verbAgreement(words, verb);
  if (agreement.Person === "3" && isImpersonal(words, verb)) return false;
  return !hasSubject(words, verb, agreement);
}

function accepts({ language, sentences }: Document): boolean {
  const tokens = sentences.flatMap((sentence) => sentence.tokens);
  const tagged = tokens.filter(({ xpos = "" }) => nkjpMorphology(xpos) !== undefined);
  return ["pl", "und"].includes(language) && 2 * tagged.length >= tokens.length;
}

export function minos({ parse = true }: MinosOptions = {}): Detector {
  const select = (tokens: readonly Token[]): number[] => {
    const words = tokens.map(wordOf);
    return [...words.keys()].filter(
      (verb) =>
        VERB_TAGS.has(words[verb]!.tag) &&
        !(parse && hasParsedSubject(tokens, clauseHead(tokens, verb))) &&
        hasZero(words, verb),
    );
  };
  return {
    name: parse ? "minos" : "minos-without-parse",
    version: "1",
    accepts,
    async detect(document) {
      if (accepts(document)) return zerosOnVerbs(document, select);
      throw new InputError(`${document.id}: Minos needs Polish text with NKJP tags`);
    },
  };
}
