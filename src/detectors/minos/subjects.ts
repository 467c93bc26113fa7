/** Whether a verb has an overt subject, as far as case and agreement can tell. */
import { type Agreement, agrees, nominalAgreement } from "../../document/agreement.js";
import { POLISH } from "../../languages/polish.js";
import { clauseOf } from "./clause.js";
import type { Word } from "./words.js";

function isNominative(words: readonly Word[], at: number): boolean {
  const { upos = "", lemma, features } = words[at]!;
  if (features.Case !== "Nom") return false;
  if (!["NOUN", "PRON", "NUM"].includes(upos) && !POLISH.standingAlone.has(lemma)) return false;
  const governor = words.findLast((word, index) => index < at && word.features.Case !== "Nom");
  return !POLISH.comparing.has(governor?.form ?? "");
}

export function hasSubject(words: readonly Word[], verb: number, agreement: Agreement): boolean {
  const clause = clauseOf(words, verb);
  const nominatives = clause.filter((at) => isNominative(words, at));
  if (nominatives.some((at) => agrees(agreement, nominalAgreement(words[at]!)))) return true;
  if (agreement.Person !== "3") return false;
  if (agreement.Number === "Plur") {
    // "Jan i Maria wrócili"
    return nominatives.length > 1 && clause.some((at) => words[at]!.upos === "CCONJ");
  }
  if (!agrees(agreement, { Gender: "Neut" })) return false;
  const isGenitive = (at: number): boolean => words[at]?.features.Case === "Gen";
  const isQuantity = (at: number): boolean =>
    words[at]!.upos === "NUM" || POLISH.quantifiers.has(words[at]!.lemma);
  // "pięciu gości przyszło" and "nie ma czasu"
  const isDenied = words[verb - 1]?.form === "nie" && POLISH.existing.has(words[verb]!.form);
  return clause.some((at) => (isDenied ? isGenitive(at) : isQuantity(at) && isGenitive(at + 1)));
}
