/** A spreadsheet runs a cell that starts with one of these as a formula, even after spaces. */
const FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;

function cellOf(value: unknown): string {
  if (typeof value !== 'string') return String(value ?? '');
  return `"${(FORMULA.test(value) ? `'${value}` : value).replaceAll('"', '""')}"`;
}

/** CSV that is safe to open in a spreadsheet. The byte order mark tells Excel that it is UTF-8. */
export function csvOf<Row extends object>(columns: (keyof Row & string)[], rows: readonly Row[]): string {
  const lines = [columns.join(','), ...rows.map((row) => columns.map((column) => cellOf(row[column])).join(','))];
  return `\uFEFF${lines.join('\r\n')}\r\n`;
}
