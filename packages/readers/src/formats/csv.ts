import { clip, countWords, GistreeError, plural, sum } from '@gistree/core';
import type { Document, Draft, TextFormat } from '../format.ts';
import { checkEntries } from '../limits.ts';
import { extensionOf } from '../names.ts';
import { rowAt } from '../pieces/cells.ts';
import { parseClock } from '../pieces/clock.ts';
import { type Columns, columnsOf, isTime, type Row, readRows } from '../pieces/columns.ts';
import { readPreamble } from '../pieces/heading.ts';
import { withNotesAbove } from '../pieces/notes.ts';

const SEPARATORS = ['\t', ',', ';', '|'];

interface Table {
  separator: string;
  /** The first line of data. */
  from: number;
  header: string[];
  width: number;
  columns: Columns;
}

function tableWithHeader({ lines }: Document): Table | undefined {
  for (const [index, line] of lines.slice(0, 40).entries()) {
    for (const separator of SEPARATORS.filter((separator) => line.length < 5000 && line.includes(separator))) {
      const header = rowAt([line], 0, separator).cells;
      const columns = header.every((name) => name.length < 60 && !/: |[.?!]$/.test(name)) && columnsOf(header);
      if (columns) return { separator, from: index + 1, header, width: header.length, columns };
    }
  }
  return undefined;
}

/** The first rows, if one separator cuts them all alike. */
function evenRows({ opening }: Document): { separator: string; rows: string[][] } | undefined {
  return SEPARATORS.map((separator) => ({
    separator,
    rows: opening.map((line) => rowAt([line], 0, separator).cells),
  })).find(
    ({ rows }) => rows.filter((row) => row.length > 1 && row.length === rows[0]?.length).length > rows.length * 0.8,
  );
}

/** Without known names, a column of clocks shows a transcript: the wordiest column is then its speech. */
function tableByContent(document: Document): Table | undefined {
  const { separator = '', rows = [] } = evenRows(document) ?? {};
  const columns = (rows[0] ?? []).map((_, index) => ({ index, cells: rows.map((row) => row[index] ?? '') }));
  const [start, end] = columns.filter(({ cells }) => cells.slice(1).every((cell) => parseClock(cell) !== null));
  const [text, speaker] = columns
    .filter(({ cells }) => !cells.slice(1).every(isTime))
    .sort((a, b) => sum(b.cells.map(countWords)) - sum(a.cells.map(countWords)));
  if (!start || !text) return undefined;
  const hasHeader = !isTime(start.cells[0]);
  document.warnings.push(
    `No header names the columns, so column ${text.index + 1} was taken as the speech. Name them start, speaker and text.`,
  );
  return {
    ...{ separator, width: columns.length, header: hasHeader ? (rows[0] ?? []) : [] },
    from: document.lines.findIndex((line) => line.trim()) + Number(hasHeader),
    columns: { text: text.index, speaker: speaker?.index, start: start.index, end: end?.index },
  };
}

/** Puts a row with too many or too few cells back in shape, keeping all of its words. */
function mend(cells: string[], { width, columns, separator }: Table): string[] {
  if (cells.length > width) {
    const end = columns.text + cells.length - width + 1;
    return [...cells.slice(0, columns.text), cells.slice(columns.text, end).join(separator), ...cells.slice(end)];
  }
  if (cells.length > columns.text && /\p{L}/u.test(cells[columns.text] ?? '')) return cells;
  const words = cells.filter((cell) => !isTime(cell)).join(' ');
  return Array.from({ length: width }, (_, index) => (index === columns.text ? words : ''));
}

function rowsOf({ lines, warnings, limits }: Document, table: Table): Row[] {
  const { separator, width, columns, header } = table;
  const isRow = (line: string): boolean => {
    const cells = line.split(separator, width);
    return cells.length === width && isTime(cells[columns.start ?? -1]);
  };
  checkEntries(
    lines.reduce((count, line) => count + Number(/\p{L}/u.test(line)), 0),
    limits,
  );
  const rows: Row[] = [];
  for (let line = table.from; line < lines.length; line++) {
    const { cells, last, hasStrayQuote } = rowAt(lines, line, separator, isRow);
    const place = `Line ${line + 1}`;
    line = last;
    while (cells.length > width && !cells.at(-1)?.trim()) cells.pop();
    const isRule = cells.every((cell) => /^[\s:`-]*$/.test(cell));
    if (isRule || cells.every((cell, index) => cell === header[index])) continue;
    if (cells.length !== width)
      warnings.push(`${place} has ${plural(cells.length, 'cell')} instead of ${width}; its speech is kept.`);
    else if (hasStrayQuote && separator !== '\t') warnings.push(`${place} has a stray quote; its speech is kept.`);
    const row = cells.length === width ? cells : mend(cells, table);
    // A spreadsheet pads a note below the table with empty cells.
    const filled = row.filter((cell) => cell.trim());
    const isNote = filled.length === 1 && row[0]?.trim() && columns.text > 0 && !isTime(row[0]);
    if (isNote) warnings.push(`${place} has no speech, and was left out: "${clip(row[0] ?? '', 200)}"`);
    else rows.push({ place, cells: row });
  }
  return rows;
}

function read(document: Document): Draft {
  const table = tableWithHeader(document) ?? tableByContent(document);
  if (!table) {
    const first = clip(document.opening[0] ?? '', 80);
    throw new GistreeError(
      'unsupported_format',
      `the table ("${first}") has no header for speech: name its columns text, and speaker or start`,
    );
  }
  const above = document.lines.slice(0, table.from - (table.header.length ? 1 : 0)).map((line) => {
    const cells = rowAt([line], 0, table.separator).cells.filter((cell) => cell.trim());
    return /^sep=.$|^```/.test(line) ? '' : cells.join(table.separator);
  });
  const { heading, notes } = readPreamble(above, document);
  const rows = rowsOf(document, table);
  const isWhisper =
    table.header.join(table.separator) === 'start\tend\ttext' &&
    /^\d+\t\d{3,}0\t/.test(`${rows.at(-1)?.cells.join('\t')}`);
  const { speech, date } = readRows(rows, isWhisper ? { ...table.columns, unit: 'ms' } : table.columns, document);
  return { ...heading, date: heading.date ?? date, speech: withNotesAbove(notes, speech) };
}

function detect(document: Document): boolean {
  const isNamedTable = /^[ct]sv$/.test(extensionOf(document.path));
  const table = tableWithHeader(document);
  if (!table)
    return isNamedTable && evenRows(document) !== undefined && !/^[^,;\t|]+: /.test(document.opening[0] ?? '');
  // Notes can hold a small table of their own.
  const below = document.lines.slice(table.from, table.from + 200).filter((line) => line.trim());
  const rows = below.filter((line) => line.split(table.separator, table.width).length === table.width);
  const isAtTop = document.lines.slice(0, table.from).filter((line) => line.trim()).length <= 6;
  return isNamedTable || (isAtTop && rows.length > below.length * 0.6);
}

/** CSV and TSV, with any common separator. */
export const csv: TextFormat = { detect, read };
