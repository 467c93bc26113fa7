import { SaxesParser } from "saxes";
import { errorAt } from "../support/errors.js";

export interface XmlElement {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string>>;
  readonly children: XmlElement[];
  /** The text directly inside, joined. */
  text: string;
  readonly line: number;
}

/** Real treebanks nest under 100 deep. Readers recurse, so far deeper input is refused. */
export const MAX_NESTING = 1000;

/** Parses XML into its root element. No DTD is read and only the five built-in entities exist. */
export function parseXml(text: string, file: string): XmlElement {
  const parser = new SaxesParser();
  const top: XmlElement = { name: "", attributes: {}, children: [], text: "", line: 0 };
  const open = [top];
  const addText = (content: string): void => {
    open.at(-1)!.text += content;
  };
  // A declaration must come first, and editors leave blank lines above it.
  const body = text.trimStart();
  const skippedLines = text.slice(0, text.length - body.length).split("\n").length - 1;
  const line = (): number => parser.line + skippedLines;

  parser.on("error", ({ message }) => {
    throw errorAt(file, line(), `malformed XML: ${message.replace(/^\d+:\d+: /, "")}`);
  });
  parser.on("opentag", ({ name, attributes }) => {
    if (open.length > MAX_NESTING) {
      throw errorAt(file, line(), `elements nest more than ${MAX_NESTING} deep`);
    }
    const element: XmlElement = { name, attributes, children: [], text: "", line: line() };
    open.at(-1)!.children.push(element);
    open.push(element);
  });
  parser.on("closetag", () => open.pop());
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.write(body).close();
  return top.children[0]!;
}
