import type { Model, Resolver, Setting } from "./resolver.js";

/** A resolver that has nothing to learn, set or save. */
export function unlearned(name: string, setting: Setting, resolve: Model["resolve"]): Resolver {
  const model = async (): Promise<Model> => ({ resolve });
  const nothing = { learns: false, options: {}, changed: [] };
  return { name, version: "1", setting, scoreKind: "rank", ...nothing, train: model, load: model };
}
