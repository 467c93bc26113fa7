import type { Features, Token } from "../../document/model.js";
import { lemmaOf } from "../../document/word-classes.js";
import { nkjpMorphology } from "../../languages/nkjp.js";

/** A token with only what its NKJP tag says, whatever else the corpus knows of it. */
export interface Word extends Token {
  /** In lower case, as is the form. */
  readonly lemma: string;
  /** The tag's first field, such as `praet`. */
  readonly tag: string;
  readonly features: Features;
}

export function wordOf(token: Token): Word {
  const { form, spaceAfter, xpos = "" } = token;
  const lemma = lemmaOf(token);
  const { upos, features = {} } = nkjpMorphology(xpos, lemma) ?? {};
  const tag = xpos.split(":")[0]!;
  return { form: form.toLowerCase(), spaceAfter, lemma, xpos, tag, upos, features };
}

/** The words up to `reach` places either side of one, without it. */
export function near(words: readonly Word[], index: number, reach: number): Word[] {
  const before = words.slice(Math.max(0, index - reach), index);
  return [...before, ...words.slice(index + 1, index + 1 + reach)];
}
