// CSV libraries stop at a stray quote, or let it swallow the rows below. Whisper writes such quotes, and a damaged row
// must cost only itself, so cells are cut here.

const LONGEST_CELL_LINES = 200;

interface Position {
  line: number;
  at: number;
}

/** The cell whose opening quote is before `at`, if it closes properly before anything that looks like a new row. */
function quotedCell(
  lines: string[],
  from: Position,
  separator: string,
  isRow: (line: string) => boolean,
): (Position & { text: string }) | undefined {
  let text = '';
  for (let { line, at } = from; line < Math.min(lines.length, from.line + LONGEST_CELL_LINES); line++, at = 0) {
    const row = lines[line] ?? '';
    if (line > from.line && isRow(row)) return undefined;
    for (let quote = row.indexOf('"', at); quote >= 0; quote = row.indexOf('"', at)) {
      let next = quote + 1;
      while (row[next] === ' ') next++;
      const closes = next === row.length || row[next] === separator;
      // whisper.cpp escapes a quote with a backslash.
      if (row[quote - 1] === '\\' && !closes && quote > at)
        [text, at] = [`${text + row.slice(at, quote - 1)}"`, quote + 1];
      else if (row[quote + 1] === '"') [text, at] = [text + row.slice(at, quote + 1), quote + 2];
      else return closes ? { line, at: next, text: text + row.slice(at, quote) } : undefined;
    }
    text += `${row.slice(at)}\n`;
  }
  return undefined;
}

export function rowAt(
  lines: string[],
  first: number,
  separator: string,
  isRow: (line: string) => boolean = () => true,
): { cells: string[]; last: number; hasStrayQuote: boolean } {
  const cells: string[] = [];
  let [line, hasStrayQuote] = [first, false];
  for (let at = 0; at <= (lines[line]?.length ?? -1); at++) {
    const row = lines[line] ?? '';
    const quote = row[at] === ' ' ? at + 1 : at;
    const quoted: ReturnType<typeof quotedCell> =
      row[quote] === '"' ? quotedCell(lines, { line, at: quote + 1 }, separator, isRow) : undefined;
    hasStrayQuote ||= row[quote] === '"' && !quoted;
    const next = row.indexOf(separator, at);
    const end = next < 0 ? row.length : next;
    cells.push(quoted?.text ?? row.slice(at, end));
    line = quoted?.line ?? line;
    at = quoted?.at ?? end;
  }
  return { cells, last: line, hasStrayQuote };
}
