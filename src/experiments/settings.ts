/** Scores a model in a setting other than the one it was trained for. */
import type { Document } from "../document/model.js";
import type { Prediction } from "../records/predictions.js";
import type { TextReader } from "../resolvers/resolver.js";
import { InputError, unknownName } from "../support/errors.js";
import type { WorkOptions } from "../support/progress.js";
import { predict } from "./predict.js";
import { predictText } from "./predict-text.js";
import { loadModel, readerOf, type SavedModel, SHIPPED_MODEL } from "./saved-model.js";
import { withTraits } from "./traits.js";

const SETTINGS = ["gold-azp", "gold-zeros", "gold-clusters", "text"];

export interface Examination {
  readonly setting: string;
  /** The shipped model, where its detectors stand in for a system that has none. */
  readonly lender?: SavedModel;
  predict(documents: readonly Document[], split: string): Promise<Prediction[]>;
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
    lender,
    async predict(documents, split) {
      const predictions = reader
        ? await predictText({ ...saved, reader }, documents, split, options)
        : await predict(saved, documents, split, {
            ...options,
            mayDecline: setting === "gold-zeros",
          });
      return withTraits(predictions, documents);
    },
  };
}
