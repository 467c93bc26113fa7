/** Whole chains: each overt phrase joins its likeliest earlier mention, and each zero its answer. */
import { maxBy, sum } from "es-toolkit";
import type { Entity, Referent } from "../document/model.js";
import { type Agreement, agrees } from "../document/morphology.js";
import type { Reading } from "../document/plain-text.js";
import { compareSpans } from "../document/text.js";
import { connectedComponents } from "../support/graphs.js";
import { type Member, membersOf } from "./members.js";
import { type EntityOptions, uses } from "./options.js";
import type { Ranking } from "./ranker.js";

/**
 * Whether the tagger is sure that a subject's verb or a pronoun disagrees with an earlier member.
 * In a quotation, "I" and "we" may well be someone whom the text has named, and "I" is "you" a turn later.
 */
export function clashes(
  { document, confidence }: Reading,
  anaphor: Member,
  other: Member,
  options: EntityOptions,
): boolean {
  // A corpus's own tags say what a word shows, and collective nouns show the wrong number.
  if (!confidence || !uses(options, "referents")) return false;
  if (anaphor.zero ? anaphor.role !== "subject" : anaphor.kind !== "pronoun") return false;
  const shown = ({ sentence, phrase, zero }: Member): Agreement =>
    document.sentences[sentence]!.tokens[phrase?.head ?? zero!.predicate!]!.features ?? {};
  const own = shown(anaphor);
  const isOtherVoice =
    anaphor.quotation > 0 || (anaphor.phrase && anaphor.speaker !== other.speaker);
  if (isOtherVoice && own.Person !== "3") return false;
  return !agrees(own, {
    ...(other.phrase && other.kind !== "pronoun" && { Person: "3" }),
    ...shown(other),
  });
}

interface OvertLink {
  readonly earlier: Member;
  /** Of that phrase and its string matches together. */
  readonly probability: number;
}

/** Each phrase's previous mention, for the wanted phrases and all that they lead back to. */
export async function previousMentions(
  reading: Reading,
  text: Ranking,
  wanted: readonly Member[],
): Promise<Map<Member, OvertLink>> {
  const previous = new Map<Member, OvertLink>();
  const asked = new Set(wanted);
  for (let waiting = [...asked]; waiting.length > 0;) {
    const choices = await text.choicesOf(reading, waiting);
    waiting = waiting.flatMap((member, at) => {
      if (choices[at]!.get(member)! >= 0.5) return [];
      const [earlier] = maxBy(
        [...choices[at]!].filter(([other]) => other !== member),
        ([, share]) => share,
      )!;
      const alike = [...choices[at]!].filter(
        ([it]) => it !== member && it.matches === earlier.matches,
      );
      previous.set(member, { earlier, probability: sum(alike.map(([, share]) => share)) });
      if (earlier.zero || asked.has(earlier)) return [];
      asked.add(earlier);
      return [earlier];
    });
  }
  return previous;
}

/** "I", "we" or "you" without an antecedent is one entity for as long as one voice speaks. */
function voiceKey(
  { speaker, quotation }: Member,
  { person, number }: Referent,
): string | undefined {
  return person && person < 3 && number ? [speaker, quotation, person, number].join() : undefined;
}

/** Every chain of two members or more, given each zero's antecedent and referent. */
export async function entitiesOf(
  reading: Reading,
  text: Ranking,
  zeros: readonly { readonly antecedent?: Member; readonly referent: Referent }[],
  options: EntityOptions,
): Promise<Entity[]> {
  const members = membersOf(reading);
  const indexOf = new Map(reading.document.zeros.map((zero, index) => [zero, index]));
  const previous = await previousMentions(
    reading,
    text,
    members.filter(({ phrase }) => phrase),
  );
  const voices = new Map<string, Member>();
  const links = members.flatMap((member): [Member, Member][] => {
    const answer = member.zero && zeros[indexOf.get(member.zero)!]!;
    const voice = answer && !answer.antecedent ? voiceKey(member, answer.referent) : undefined;
    const earlier = voice
      ? voices.get(voice)
      : (answer?.antecedent ?? previous.get(member)?.earlier);
    if (voice) voices.set(voice, member);
    const isRuledOut = earlier && member.phrase && clashes(reading, member, earlier, options);
    return earlier && !isRuledOut ? [[earlier, member]] : [];
  });
  return connectedComponents(links)
    .map((chain) => chain.sort((a, b) => a.index - b.index))
    .sort(([a], [b]) => a!.index - b!.index)
    .map((chain, index) => ({
      id: `e${index + 1}`,
      mentions: chain.flatMap(({ phrase }) => phrase ?? []).sort(compareSpans),
      zeros: chain.flatMap(({ zero }) => (zero ? indexOf.get(zero)! : [])),
    }));
}
