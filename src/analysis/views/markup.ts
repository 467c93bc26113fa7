import { escapeHtml } from "../../figures/table-formats.js";

/** HTML that `markup` made, and so may be put in other HTML as it is. */
export class Markup {
  constructor(readonly html: string) {}
}

type Part = Markup | string | number | false | null | undefined | readonly Part[];

function render(part: Part): string {
  if (part instanceof Markup) return part.html;
  if (Array.isArray(part)) return part.map(render).join("");
  return escapeHtml(part === false ? "" : String(part ?? ""));
}

/** A template that escapes all that is put in it. Prettier would add spaces to one named `html`. */
export function markup(literals: TemplateStringsArray, ...parts: readonly Part[]): Markup {
  return new Markup(literals.map((literal, at) => literal + render(parts[at])).join(""));
}
