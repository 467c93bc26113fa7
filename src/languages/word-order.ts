import { languageOfScript } from "./script.js";

/** What can be assumed about a language's word order when a text has no syntax. */
export interface WordOrder {
  /** Whether a noun phrase ends in its head. Otherwise the head is its first content word. */
  readonly headLast: boolean;
  /** Whether a dropped subject is written after its verb, as OntoNotes does for Arabic. */
  readonly verbFirst: boolean;
  /** Determiners, numerals and conjunctions, which head a phrase only if nothing else can. */
  readonly functionWords: ReadonlySet<string>;
}

const FUNCTION_WORDS: Readonly<Record<string, string>> = {
  ar: "و أو هذا هذه ذلك تلك هؤلاء",
  en: "the a an this that these those my your his her its our their some every and or",
  es:
    "el la los las un una unos unas este esta estos estas ese esa esos esas aquel aquella " +
    "mi mis tu tus su sus nuestro nuestra otro otra otros otras cada todo toda todos todas " +
    "algún alguna algunos algunas ningún ninguna varios varias muchos muchas " +
    "dos tres cuatro cinco seis siete ocho nueve diez doce veinte cien y e o u ni",
  pl:
    "ten ta to te ci tego tej tę tym tych jego jej ich swój swoją swoje swojego swojej " +
    "dwa dwie dwóch dwoma trzy trzech cztery pięć sześć dziesięć kilka kilku i oraz lub",
};

const HEAD_LAST = ["zh", "ja", "ko", "en"];

/** For an unknown language (`und`), the script of `text` decides. */
export function wordOrderOf(language: string, text: string): WordOrder {
  const unknown = language === "und";
  const words = unknown ? Object.values(FUNCTION_WORDS).join(" ") : FUNCTION_WORDS[language];
  const likely = (unknown && languageOfScript(text)) || language;
  return {
    headLast: HEAD_LAST.includes(likely),
    verbFirst: likely === "ar",
    functionWords: new Set(words?.split(" ")),
  };
}
