import type { Token } from "./model.js";

export const AGREEMENT_FEATURES = ["Number", "Gender", "Person"] as const;
export type AgreementFeature = (typeof AGREEMENT_FEATURES)[number];

/** What a subject shares with its verb. A value is absent where the word does not show it. */
export type Agreement = Readonly<Partial<Record<AgreementFeature, string>>>;

/** The Polish person ending, which corpora split off its verb: "czytał" + "em". */
function isPersonEnding(token: Token | undefined): token is Token {
  return token?.xpos?.startsWith("aglt:") ?? false;
}

export function isFiniteVerb(token: Token): boolean {
  return token.features?.VerbForm === "Fin" && !isPersonEnding(token);
}

function numberOf({ features }: Token): string | undefined {
  // A noun without a singular takes a plural verb.
  return features?.Number === "Ptan" ? "Plur" : features?.Number;
}

/** The agreement of a phrase with this head. */
export function nominalAgreement(head: Token): Agreement {
  const { Gender, Person = "3", Poss } = head.features ?? {};
  // A possessive's number and gender are those of the thing possessed.
  return Poss ? { Person } : { Number: numberOf(head), Gender, Person };
}

/** A predicate's agreement, with what its auxiliaries and a split-off person ending add. */
export function verbAgreement(tokens: readonly Token[], verb: number): Agreement {
  const ending = tokens[verb + (tokens[verb + 1]?.form === "by" ? 2 : 1)];
  const auxiliaries = tokens.filter(
    ({ dependency }) => dependency?.head === verb && /^(aux|cop)\b/.test(dependency.relation),
  );
  const bearers = [...(isPersonEnding(ending) ? [ending] : []), ...auxiliaries, tokens[verb]!];
  const first = (read: (token: Token) => string | undefined): string | undefined =>
    bearers.map(read).find((value) => value !== undefined);
  return {
    Number: first(numberOf),
    Gender: first(({ features }) => features?.Gender),
    Person: first(({ features }) => features?.Person) ?? "3",
  };
}

/** A missing value agrees with anything. */
export function agreesIn(feature: AgreementFeature, a: Agreement, b: Agreement): boolean {
  return a[feature] === undefined || b[feature] === undefined || a[feature] === b[feature];
}

export function agrees(a: Agreement, b: Agreement): boolean {
  return AGREEMENT_FEATURES.every((feature) => agreesIn(feature, a, b));
}
