import { InputError } from "../support/errors.js";

export function checkLanguageCode(language: string | undefined): void {
  if (language === undefined || /^[a-z]{2,3}$/.test(language)) return;
  throw new InputError(`invalid language: ${language}. Give a code such as zh, ar, pl, es or ja.`);
}
