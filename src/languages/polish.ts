/** The Polish words that Minos's rules name. The lists are ours: the original's are not published. */
import { wordSet } from "./function-words.js";

export const POLISH = {
  /** Verbs that take no subject in any use, or hardly ever. */
  subjectless: wordSet(`braknąć brakować dnieć grzmieć mdlić mżyć świtać ubywać zabraknąć zmierzchać
    zemdlić`),
  /** Verbs that are impersonal in the third person singular unless masculine or feminine. */
  oftenImpersonal: wordSet(`chodzić dochodzić dojść okazać okazywać udać udawać wydawać
    wynikać wypadać wystarczać wystarczyć zależeć zdarzać zdarzyć zdawać`),
  /** With these, "być" is impersonal: "jest dobrze". */
  impersonalWithBe: wordSet("dobrze może źle"),
  /** Adjectives by their tags that can be a subject alone. */
  standingAlone: wordSet("jeden każdy który niejeden niektóry ten wszystek żaden"),
  /** Words that govern a genitive as a numeral does, whatever their tag. */
  quantifiers: wordSet(`dużo ile kilka kilkadziesiąt kilkanaście mało mniej niewiele około sporo
    trochę tyle wiele więcej`),
  /** After "nie", these forms have their subject in the genitive. */
  existing: wordSet("będzie było ma"),
  /** A nominative after one of these is compared with something, and is no subject. */
  comparing: wordSet("jak jako niczym niż"),
} as const;
