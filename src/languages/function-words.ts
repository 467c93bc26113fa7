export type WordClass = "coordinator" | "subordinator" | "relative" | "possessive" | "reflexive";

type Lists = Readonly<Record<WordClass, ReadonlySet<string>>>;

/** A list of words, written with spaces between them. */
export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/**
 * Lemmas by language. They add to what Universal Dependencies tags say, so a tagged corpus in a
 * language that is not here loses little.
 */
export const FUNCTION_WORDS: ReadonlyMap<string, Lists> = new Map([
  [
    "pl",
    {
      coordinator: wordSet("a albo ale ani bądź i lecz lub natomiast oraz zaś"),
      subordinator: wordSet(`aby aczkolwiek albowiem bo bowiem choć chociaż dopóki gdy gdyby gdyż
        iż jeśli jeżeli kiedy odkąd ponieważ skoro zanim że żeby`),
      relative: wordSet("który"),
      possessive: wordSet("mój nasz swój twój wasz"),
      reflexive: wordSet("siebie się swój"),
    },
  ],
  [
    "es",
    {
      coordinator: wordSet("e mas ni o pero sino u y"),
      subordinator: wordSet("aunque cuando mientras porque pues si"),
      relative: wordSet("cual cuyo que quien"),
      possessive: wordSet("mi mío nuestro su suyo tu tuyo vuestro"),
      reflexive: wordSet("se sí consigo"),
    },
  ],
]);
