import { POLISH } from "../../languages/polish.js";
import { near, type Word } from "./words.js";

type Rule = (verb: Word, around: (reach: number) => Word[]) => boolean;

const has = (words: readonly Word[], form: string): boolean => words.some((it) => it.form === form);
const isNeuter = ({ features }: Word): boolean =>
  features.Gender === "Neut" && features.Number === "Sing";

/** Uses of a third-person singular verb that have no subject at all, not even a dropped one. */
const IMPERSONAL: Readonly<Record<string, Rule>> = {
  "subjectless verb": ({ lemma }) => POLISH.subjectless.has(lemma),
  "impersonal use": ({ lemma, features: { Gender = "Neut" } }) =>
    Gender === "Neut" && POLISH.oftenImpersonal.has(lemma),
  "beside a predicative": (_, around) => around(1).some(({ tag }) => tag === "pred"),
  "reflexive in -ło": ({ form }, around) => form.endsWith("ło") && has(around(2), "się"),
  "być with dobrze, źle or może": ({ lemma }, around) =>
    lemma === "być" && around(1).some(({ form }) => POLISH.impersonalWithBe.has(form)),
  "tak and się": (_, around) => has(around(2), "tak") && has(around(2), "się"),
  "neuter with an adverb or number": (verb, around) =>
    isNeuter(verb) && around(2).some(({ upos }) => upos === "ADV" || upos === "NUM"),
};

export function isImpersonal(words: readonly Word[], verb: number): boolean {
  const word = words[verb]!;
  if (word.features.Number !== "Sing") return false;
  return Object.values(IMPERSONAL).some((rule) => rule(word, (reach) => near(words, verb, reach)));
}
