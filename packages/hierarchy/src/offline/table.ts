import { at, GistreeError, messageOf } from '@gistree/core';
import { pattern } from '@gistree/core/language';
import { parse } from 'csv-parse/sync';
import { checkSize, quoted, type Tree } from '../draft.ts';
import { Graph, keyOf } from '../graph.ts';
import { itemOf, plain } from '../items.ts';
import { type Hints, rankOf, typeOfWords } from './vocabulary.ts';

const BOSS = pattern`\b(?:manager|reports? ?to|boss|supervisor|superior|ръководител|началник|мениджър|подчинен[а-я]*|докладва|отчита)\b`;
const COLUMNS = {
  parent: pattern`${BOSS.source}|\b(?:parent|belongs to|part of|родител[а-я]*|част от|принадлежи)\b`,
  id: pattern`\b(?:id|code|key|number|no|ид|код|номер)\b|^[№#]$`,
  name: pattern`\b(?:name|employee|person|entity|child|item|node|unit|taxon|име|имена|наименование|название|служител|звено|елемент)\b`,
  caption: pattern`\b(?:title|role|position|job|description|notes?|длъжност|позиция|роля|описание)\b`,
  rank: pattern`^(?:rank|ранг)$`,
};
const LEVEL_COLUMN = pattern`^(?:(?:level|tier|ниво) ?\d+|(?:sub ?)?(?:category|group|department|division)|team|continent|country|region|city|(?:под)?(?:категория|група)|дирекция|отдел|екип|област|община|град)$`;
const NOBODY = /^(?:|[-–—]+|none|null|nil|n\/a|#n\/a|\(none\)|няма|никой)$/i;

function rowsOf(content: string): string[][] | undefined {
  const text = content.replace(/^(?:sep=.\n|#{1,6} .*\n|\s*\n)+/i, '');
  const lines = text.split('\n').filter((line) => line.trim());
  const piped = lines.filter((line) => line.includes('|'));
  if (
    piped.length > 2 &&
    piped.length >= lines.length - 2 &&
    !piped.some((line) => /^[\s|]*[|`+]--+ \p{L}/u.test(line))
  ) {
    const cellsOf = (line: string): string[] =>
      line
        .trim()
        .replace(/^\||\|$/g, '')
        .split('|')
        .map(plain);
    return piped.filter((line) => !/^[\s|:-]+$/.test(line)).map(cellsOf);
  }
  const sample = lines.slice(0, 50).map((line) => line.replace(/"[^"]*"/g, 'x'));
  if (sample.filter((line) => /^\s*(?:[-*+•]|\d+[.)])\s|[.:]$/.test(line)).length > sample.length / 2) return undefined;
  const delimiter = ['\t', ';', ','].find((mark) => {
    return sample.filter((line) => line.trimStart().includes(mark)).length >= Math.max(2, sample.length * 0.6);
  });
  if (!delimiter) return undefined;
  try {
    const rows: string[][] = parse(text, {
      delimiter,
      relax_column_count: true,
      relax_quotes: true,
      ltrim: delimiter !== '\t',
    });
    return rows.map((row) => row.map(plain)).filter((row) => row.some(Boolean));
  } catch (error) {
    if (!columnsOf(at(lines, 0).split(delimiter))) return undefined;
    throw new GistreeError('malformed', `The table cannot be read. ${messageOf(error)}`);
  }
}

interface Columns {
  name: number[];
  parent: number;
  id?: number;
  caption?: number;
  rank?: number;
}

function columnsOf(headers: string[]): Columns | undefined {
  const all = (kind: keyof typeof COLUMNS): number[] =>
    headers.flatMap((header, index) =>
      COLUMNS[kind].test(header) && (kind === 'parent' || !COLUMNS.parent.test(header)) ? index : [],
    );
  const [id] = all('id');
  const parents = all('parent');
  const parent = parents.find((index) => all('id').length > 0 === COLUMNS.id.test(at(headers, index))) ?? parents[0];
  if (parent === undefined) return undefined;
  const halves = headers.flatMap((header, index) =>
    /^(?:first ?name|last ?name|surname|име|фамилия)$/i.test(header) ? index : [],
  );
  const named = all('name').find((index) => !all('id').includes(index) && !all('caption').includes(index));
  const name = named ?? headers.findIndex((_, index) => index !== id && !parents.includes(index));
  const caption = all('caption').find((index) => index !== name);
  return {
    name: halves.length === 2 ? halves : [name < 0 ? (id ?? 0) : name],
    parent,
    id,
    caption,
    rank: all('rank')[0],
  };
}

/** A row for each entity, which names its parent or gives its parent's id. */
function readLinks(rows: string[][], columns: Columns, warnings: string[]): Graph {
  const graph = new Graph();
  const cell = (row: string[], column: number | undefined): string => row[column ?? -1] ?? '';
  const entities = rows.map((row) => {
    const name = columns.name
      .map((column) => cell(row, column))
      .join(' ')
      .trim();
    const id = cell(row, columns.id);
    return { row, name, key: id ? `#${keyOf(id)}` : keyOf(name), parent: cell(row, columns.parent) };
  });
  const named = entities.filter(({ name }) => name);
  if (named.length < entities.length)
    warnings.push(`Rows without a name were left out: ${entities.length - named.length}.`);
  const keys = new Map(named.toReversed().map(({ name, key }) => [keyOf(name), key]));
  for (const { row, name, key } of named) {
    graph.add(key, { ...itemOf(name, cell(row, columns.caption)), rank: rankOf(cell(row, columns.rank)) });
  }
  const hasTop = named.some(({ parent }) => NOBODY.test(parent));
  for (const { name, key, parent } of named) {
    const above = graph.has(`#${keyOf(parent)}`) ? `#${keyOf(parent)}` : (keys.get(keyOf(parent)) ?? keyOf(parent));
    if (!graph.has(above)) {
      if (NOBODY.test(parent) || parent === '0') continue;
      if (columns.id !== undefined && /\d/.test(parent)) {
        warnings.push(`${quoted(name)} has the parent ${quoted(parent)}, which is no row's id, and so is a top.`);
        continue;
      }
      if (hasTop)
        warnings.push(
          `${quoted(name)} has the parent ${quoted(parent)}, which has no row of its own; it was added as a top.`,
        );
      graph.add(above, itemOf(parent));
    }
    graph.link(key, above);
  }
  return graph;
}

/** A column for each level, as in "Kingdom, Phylum, Class". An empty cell on the left repeats the one above it. */
function readPaths(headers: string[], rows: string[][]): Graph {
  const graph = new Graph();
  let path: string[] = [];
  for (const row of rows) {
    const first = row.findIndex(Boolean);
    path = [...path.slice(0, first), ...row.slice(first, headers.length)];
    let parent = '';
    for (const [order, name] of path.entries()) {
      if (!name) continue;
      const key = `${parent}\n${keyOf(name)}`;
      graph.add(key, { ...itemOf(name), rank: { name: headers[order] ?? '', order } });
      graph.link(key, parent);
      parent = key;
    }
  }
  return graph;
}

/** Without a header, it is a table only if the second column names parents: some of them are also in the first. */
function bareColumns(rows: string[][]): Columns | undefined {
  const [left = [], right = []] = [0, 1].map((column) => rows.map((row) => keyOf(row[column] ?? '')).filter(Boolean));
  const [lefts, rights] = [new Set(left), new Set(right)];
  const isLinked =
    right.some((name) => lefts.has(name)) ||
    (rows.every(({ length }) => length === 2) && rights.size * 2 <= right.length);
  if (!isLinked) return undefined;
  // Children are many and parents few, so the column that repeats itself more holds the parents.
  const isReversed = left.length - lefts.size > right.length - rights.size && right.length === left.length;
  return isReversed ? { name: [1], parent: 0, caption: 2 } : { name: [0], parent: 1, caption: 2 };
}

/** CSV, TSV or a Markdown table. Undefined when the content is not a table of a hierarchy. */
export function readTable(content: string, { mostEntities }: Hints): Tree | undefined {
  const [first, ...body] = rowsOf(content) ?? [];
  if (!first || !body.length) return undefined;
  const headers = first.map((header) => header.replace(/_|(?<=\p{Ll})(?=\p{Lu})/gu, ' '));
  // "Sales Manager" in a first row is a person if a later row names it too.
  const isData = body.some((row) =>
    row.some((cell) => cell && first.includes(cell) && !/^(?:manager|ръководител|мениджър)$/i.test(cell)),
  );
  const named = isData || headers.some(({ length }) => length > 40) ? undefined : columnsOf(headers);
  const isPaths = !named && headers.filter((header) => rankOf(header) || LEVEL_COLUMN.test(header)).length > 1;
  const columns = named ?? bareColumns([first, ...body]);
  if (!isPaths && !columns) return undefined;
  const warnings: string[] = [];
  const graph =
    isPaths || !columns ? readPaths(first, body) : readLinks(named ? body : [first, ...body], columns, warnings);
  const members = graph.resolve(warnings);
  checkSize(members.length, mostEntities);
  const title = plain(/^#{1,6} (.*)/.exec(content.trimStart())?.[1] ?? '') || undefined;
  const lines = members.map(({ name, caption, rank }) => `${rank?.name ?? ''} ${name} ${caption ?? ''}`);
  const type = named && BOSS.test(at(headers, named.parent)) ? 'authority' : typeOfWords(title ?? '', lines);
  return { title, type, members, warnings };
}
