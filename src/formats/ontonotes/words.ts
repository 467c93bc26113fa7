import type { Token } from "../../document/model.js";
import { languageOfScript } from "../../languages/script.js";
import { featuresOf, uposOf } from "./tags.js";

const ESCAPES: Readonly<Record<string, string>> = {
  "-LAB-": "<",
  "-RAB-": ">",
  "-AMP-": "&",
  "-LRB-": "(",
  "-RRB-": ")",
  "-LCB-": "{",
  "-RCB-": "}",
  "-LSB-": "[",
  "-RSB-": "]",
};
const ESCAPE = new RegExp(Object.keys(ESCAPES).join("|"), "g");

// The Arabic treebank cuts clitics off their hosts and leaves a hyphen at the cut.
const CUT_BEFORE = /^-(?=[\u0600-\u06FF])/;
const CUT_AFTER = /(?<=[\u0600-\u06FF])-$/;

/** OntoNotes has three languages, and each has a script of its own. */
export function ontoNotesLanguage(text: string): string {
  return languageOfScript(text) ?? "en";
}

/** One sentence's tagged words as tokens. */
export function treebankTokens(
  words: readonly { readonly form: string; readonly tag?: string }[],
  language: string,
): Token[] {
  const forms = words.map(({ form }) => form.replace(ESCAPE, (escape) => ESCAPES[escape]!));
  return words.map(({ form, tag }, index) => {
    const [own, next = ""] = [forms[index]!, forms[index + 1]];
    const text = own.replace(CUT_BEFORE, "").replace(CUT_AFTER, "");
    return {
      form,
      ...(text !== form && { text }),
      spaceAfter: language !== "zh" && !CUT_AFTER.test(own) && !CUT_BEFORE.test(next),
      ...(tag && {
        upos: uposOf(tag, language),
        xpos: tag,
        features: featuresOf(tag, form, language),
      }),
    };
  });
}
