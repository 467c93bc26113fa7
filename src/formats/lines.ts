/** The lines of a text, one at a time, without the spaces and tabs that editors leave at the end. */
export function* linesOf(text: string): Generator<{ text: string; line: number; next: number }> {
  for (let start = 0, line = 1; start < text.length; line++) {
    const newline = text.indexOf("\n", start);
    const stop = newline < 0 ? text.length : newline;
    let end = stop;
    while (end > start && text.charCodeAt(end - 1) <= 32) end--;
    yield { text: text.slice(start, end), line, next: stop + 1 };
    start = stop + 1;
  }
}
