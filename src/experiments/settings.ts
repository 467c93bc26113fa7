/** Scores a model in a setting other than the one it was trained for. */
import { clauseHead, hasParsedSubject } from "../detectors/clauses.js";
import type { Document } from "../document/model.js";
import type { Prediction } from "../records/predictions.js";
import { runId } from "../records/provenance.js";
import type { TextReader } from "../resolvers/resolver.js";
import { InputError, unknownName } from "../support/errors.js";
import type { WorkOptions } from "../support/progress.js";
import { predict } from "./predict.js";
import { predictText } from "./predict-text.js";
import { loadModel, readerOf, type SavedModel, SHIPPED_MODEL } from "./saved-model.js";

const SETTINGS = ["gold-azp", "gold-zeros", "gold-clusters", "text"];

export interface Examination {
  readonly setting: string;
  /** The run of the shipped model, where its detectors stand in for a system that has none. */
  readonly detectors?: string;
  predict(documents: readonly Document[], split: string): Promise<Prediction[]>;
}

/** Adds what tables split zeros by, so that they can be drawn without the corpus. */
function withTraits(
  predictions: readonly Prediction[],
  documents: readonly Document[],
): Prediction[] {
  const byId = new Map(documents.map((document) => [document.id, document]));
  return predictions.map((prediction) => {
    const { zeros, sentences } = byId.get(prediction.document)!;
    const zero = zeros[prediction.zero ?? -1];
    if (!zero) return prediction;
    const { tokens } = sentences[zero.sentence]!;
    const isGiven =
      zero.predicate !== undefined && hasParsedSubject(tokens, clauseHead(tokens, zero.predicate));
    const traits = [
      zero.role,
      ...(isGiven ? ["parsed-subject"] : []),
      ...(prediction.traits ?? []),
    ];
    return { ...prediction, traits };
  });
}

export function checkSetting(setting: string | undefined): void {
  if (setting !== undefined && !SETTINGS.includes(setting))
    throw unknownName("setting", setting, SETTINGS);
}

export async function examine(
  saved: SavedModel,
  options: WorkOptions & { readonly setting?: string },
): Promise<Examination> {
  const { resolver, model } = saved;
  const { setting = resolver.setting } = options;
  if ((setting === "gold-clusters") !== (resolver.setting === "gold-clusters")) {
    throw new InputError(
      `${resolver.name} is made for the setting ${resolver.setting}, not ${setting}`,
    );
  }
  const lender =
    setting === "text" && !model.reader ? await loadModel(SHIPPED_MODEL, options) : undefined;
  const reader: TextReader | undefined = setting === "text" ? readerOf(lender ?? saved) : undefined;
  return {
    setting,
    detectors: lender && runId(lender.run),
    async predict(documents, split) {
      const predictions = reader
        ? await predictText({ model, reader }, documents, split, options)
        : await predict(saved, documents, split, {
            ...options,
            mayDecline: setting === "gold-zeros",
          });
      return withTraits(predictions, documents);
    },
  };
}
