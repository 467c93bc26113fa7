import { isFiniteVerb } from "../../document/agreement.js";
import type { Document } from "../../document/model.js";
import { countWhile, memoize } from "../../support/collections.js";
import { type Member, phraseMembers, zeroMembers } from "./members.js";

/** The distance to a mention that does not exist. */
export const FAR = 10_000;

export type Distance = (document: Document, a: Member, b: Member) => number;

/** How many sorted places lie below `limit`. */
function countBelow(places: Float64Array, limit: number): number {
  return countWhile(places, (place) => place < limit);
}

/** A distance that counts the places strictly between two members. */
export function distanceIn(placesOf: (document: Document) => readonly number[]): Distance {
  const sorted = memoize((document: Document) => Float64Array.from(placesOf(document)).sort());
  return (document, a, b) => {
    const [from, to] = [Math.min(a.place, b.place), Math.max(a.place, b.place)];
    return Math.max(
      0,
      countBelow(sorted(document), to) - countBelow(sorted(document), from + 0.25),
    );
  };
}

export function allMembers(document: Document): Member[] {
  return [...phraseMembers(document), ...zeroMembers(document)];
}

export const tokensBetween: Distance = (_, a, b) => Math.floor(Math.abs(a.place - b.place));

export const sentencesApart: Distance = (_, a, b) => Math.abs(a.sentence - b.sentence);

export const mentionsBetween: Distance = distanceIn((document) =>
  allMembers(document).map(({ place }) => place),
);

export const verbsBetween: Distance = distanceIn(({ sentences }) =>
  sentences
    .flatMap(({ tokens }) => tokens)
    .flatMap((token, place) => (isFiniteVerb(token) ? [place] : [])),
);
