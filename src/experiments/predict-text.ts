/** The `text` setting: a model reads documents' plain text, and its findings are marked. */
import type { Detection } from "../detectors/learned/detection.js";
import { matchesHead, matchZeros } from "../detectors/learned/matching.js";
import { candidatesOf } from "../candidates/candidates.js";
import { antecedentsOf, isAnaphoric } from "../document/coreference.js";
import type { Document, HeadedSpan, Phrase } from "../document/model.js";
import { plainTextOf, type TokenPlace } from "../document/plain-text.js";
import { gapWord, headWord, spanWords } from "../document/reading.js";
import { type Prediction, scoredCandidate } from "../records/predictions.js";
import type { Model, ReadText, Resolver, TextReader } from "../resolvers/resolver.js";
import { range } from "../support/collections.js";
import type { WorkOptions } from "../support/progress.js";
import { fillerOf } from "../text/filler.js";
import { checkAnswer } from "./answers.js";

/** Records count in the corpus's own tokens, so that views can show them in its text. */
function markFindings(
  labelled: Document,
  { detection, zeros }: ReadText,
  split: string,
): Prediction[] {
  const places = plainTextOf(labelled).wordTokens;
  const inTokens = (phrase: Phrase): HeadedSpan => {
    const { start, end } = spanWords(detection, phrase);
    const { sentence, position: head } = places[headWord(detection, phrase)]!;
    const own = places.slice(start, end).filter((place) => place.sentence === sentence);
    return { sentence, start: own[0]!.position, end: own.at(-1)!.position + 1, head };
  };
  const shared = { split, document: labelled.id, genre: labelled.genre };
  const placeOf = (zero: number): TokenPlace => {
    const { sentence, position } = labelled.zeros[zero]!;
    return { sentence, position };
  };
  const matches = matchZeros(detection, labelled);
  const found = matches.map((zero, index): Prediction => {
    const { candidates, scores, chosen, chain } = zeros[index]!;
    const antecedents = zero === null ? [] : antecedentsOf(labelled, zero);
    const isRight = (phrase: Phrase): boolean =>
      antecedents.some((mention) => matchesHead(detection, phrase, labelled, mention));
    const filler = fillerOf(detection, chain);
    const place =
      zero === null ? places[gapWord(detection, detection.document.zeros[index]!)]! : placeOf(zero);
    return {
      ...{ ...shared, zero, ...place, anaphoric: antecedents.length > 0, found: true, chosen },
      candidates: candidates.map((it, at) =>
        scoredCandidate(inTokens(it), isRight(it), scores[at]!),
      ),
      traits: [
        ...(filler?.isPronoun ? ["pronoun-filler"] : []),
        ...(filler && isRight(filler.phrase) ? ["right-filler"] : []),
      ],
    };
  });
  const missed = range(0, labelled.zeros.length)
    .filter((zero) => !matches.includes(zero))
    .map((zero): Prediction => ({
      ...{ ...shared, zero, ...placeOf(zero), anaphoric: isAnaphoric(labelled, zero) },
      ...{ found: false, candidates: [], chosen: null },
    }));
  return [...found, ...missed].sort((a, b) => a.sentence - b.sentence || a.position - b.position);
}

/** Another system's answers for the zeros and phrases that the detectors found. */
async function answeredBy(
  { resolver, model }: { resolver: Resolver; model: Model },
  documents: readonly Document[],
  detections: readonly Detection[],
  work: WorkOptions,
): Promise<ReadText[]> {
  const questions = detections.flatMap(({ document }, at) =>
    document.zeros.map((zero, index) => ({
      problem: { document, zero, candidates: candidatesOf(document, zero) },
      place: `zero ${index} of those found in ${documents[at]!.id}`,
    })),
  );
  const problems = questions.map(({ problem }) => problem);
  const answers = await model.resolve(problems, { ...work, mayDecline: true });
  const zeros = questions.map(({ problem, place }, at) => {
    const answer = checkAnswer(resolver, problem, answers[at], place);
    const chain = answer.chosen === null ? [] : [answer.candidates[answer.chosen]!];
    return { ...answer, probability: NaN, chain };
  });
  return detections.map((detection) => ({
    detection,
    zeros: zeros.splice(0, detection.document.zeros.length),
  }));
}

/** `reader` finds the zeros. If it is not the model's own, the model only links them. */
export async function predictText(
  { reader, ...system }: { resolver: Resolver; model: Model; reader: TextReader },
  documents: readonly Document[],
  split: string,
  work: WorkOptions,
): Promise<Prediction[]> {
  const read = await reader.readDocuments(documents, work);
  const detections = read.map(({ detection }) => detection);
  const findings =
    reader === system.model.reader ? read : await answeredBy(system, documents, detections, work);
  return documents.flatMap((labelled, at) => markFindings(labelled, findings[at]!, split));
}
