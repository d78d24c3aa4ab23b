// A page for each series. It is made of the catalogue's rows and one record, so a mark never leaves it stale.
import {
  clip,
  compareText,
  countTokens,
  digest,
  escapeMarkdown,
  groupBy,
  type MeetingRecord,
  plural,
  type Store,
  sum,
} from '@gistree/core';
import pMap from 'p-map';
import { listKeys } from '../store/json.ts';
import { isBreakoutOf, KEYS, periodOf } from '../store/keys.ts';
import type { Lease } from '../store/lease.ts';
import { lineOf, type Periods, periodLink, seriesIn, seriesLink, seriesOverflow } from './catalogue-pages.ts';
import { peekRecord } from './records.ts';
import type { Listing } from './state.ts';

const [MOST_MEETINGS, LINES_ROOM, SUMMARY_CHARACTERS] = [150, 25_000, 3000];
const ROOT = '../';

interface Row {
  stamp: string;
  listing: Listing;
}

const idOf = (line: string): string => line.slice('- ['.length, line.indexOf(']'));
const bySeries = (rows: readonly Row[]): Map<string, Row[]> => groupBy(rows, ({ listing }) => listing.series ?? '');
const stampOf = (rows: Row[] = []): string => rows.map(({ stamp }) => stamp).join();

/** The newest first. */
const linesOf = (rows: Row[] = []): string[] =>
  rows
    .slice(-MOST_MEETINGS)
    .map(({ listing }) => lineOf({ ...listing, series: null }, ROOT))
    .reverse();

/** A page that still has its seal can give its own lines to the next, which saves reading every period of the series. */
const sealed = (body: string): string => `${body}\n<!-- ${digest(body).slice(0, 12)} -->\n`;

function linesKeptIn(page = ''): Map<string, string[]> {
  const isWhole = page === sealed(page.slice(0, page.lastIndexOf('\n<!--')));
  return groupBy((isWhole && page.match(/^- \[\d.*\n/gm)) || [], (line) => periodOf(idOf(line)));
}

function pageOf(
  name: string,
  latest: MeetingRecord | null,
  all: string[],
  counts: [period: string, meetings: number][],
): string {
  let room = LINES_ROOM;
  const lines = all.filter((line) => {
    room -= countTokens(line);
    return room >= 0;
  });
  const total = sum(counts.map(([, meetings]) => meetings));
  const oldest = periodOf(idOf(lines.at(-1) ?? ''));
  const months = counts.flatMap(([period]) => (period <= oldest ? periodLink(period, period, ROOT) : []));
  let left = SUMMARY_CHARACTERS;
  const paragraphs = (latest?.summary ?? '').split(/\n+/).flatMap((paragraph) => {
    const kept = paragraph && left > 0 ? escapeMarkdown(clip(paragraph, SUMMARY_CHARACTERS)) : [];
    left -= paragraph.length;
    return kept;
  });
  const blocks = [
    `# Series: ${escapeMarkdown(clip(name, 100))}`,
    `[All meetings](${ROOT}${KEYS.catalogueIndex}) · ${plural(total, 'meeting')}, the newest first. \`gistree brief\` gives what is open and what was decided.`,
    ...(latest && paragraphs.length ? [`## Last time: ${escapeMarkdown(clip(latest.title, 100))}`, ...paragraphs] : []),
    `## Meetings\n\n${lines.join('').trimEnd()}`,
    ...(total > lines.length ? [`The earlier ones are listed by month: ${months.join(', ')}`] : []),
  ];
  return sealed(`${blocks.join('\n\n')}\n`);
}

/** One update's work on the pages. `before` is the catalogue as it was. */
export class SeriesPages {
  /** By series, the new lines of each period in which it changed. */
  private readonly changes = new Map<string, Map<string, string[]>>();
  private hasDoubts = false;

  constructor(
    private readonly store: Store,
    private readonly before: Periods,
    private readonly rowsOf: (period: string) => Promise<Row[]>,
  ) {}

  /** Unless the pages are known to show the `old` rows, every series that the period has or had counts as changed. */
  note(period: string, old: readonly Row[], rows: readonly Row[], areShown: boolean): void {
    this.hasDoubts ||= !areShown;
    const [then, now] = [bySeries(old), bySeries(rows)];
    const listed = seriesIn(this.before.filter(([name]) => name === period));
    for (const name of new Set([...listed, ...then.keys(), ...now.keys()])) {
      if (!name || (areShown && stampOf(then.get(name)) === stampOf(now.get(name)))) continue;
      this.changes.set(name, (this.changes.get(name) ?? new Map()).set(period, linesOf(now.get(name))));
    }
  }

  /** Writes the pages that have changed or are missing. `stale` has those that the new index will not lead to. */
  async write(lease: Lease, periods: Periods): Promise<{ wrote: boolean; stale: string[] }> {
    const [names, former] = [seriesIn(periods), seriesIn(this.before)];
    if (!names.length && !former.length && !this.hasDoubts) return { wrote: false, stale: [] };
    const existing = new Set(await listKeys(this.store, KEYS.seriesPages));
    const due = names.filter((name) => this.changes.has(name) || !existing.has(KEYS.seriesPage(name)));
    await pMap(due, (name) => this.writePage(lease, name, periods), { concurrency: 8 });
    const wanted = new Set(names.map(KEYS.seriesPage));
    if (seriesOverflow(names)) {
      wanted.add(KEYS.allSeries);
      const listOf = (all: string[]): string => all.map((name) => `- ${seriesLink(name, ROOT)}\n`).join('');
      const [list, top] = [listOf(names.toSorted(compareText)), `[All meetings](${ROOT}${KEYS.catalogueIndex})`];
      if (this.hasDoubts || !existing.has(KEYS.allSeries) || list !== listOf(former.toSorted(compareText)))
        await lease.put(KEYS.allSeries, `# Series\n\n${top}\n\n${list}`, null);
    }
    return { wrote: due.length > 0, stale: [...existing].filter((key) => key.endsWith('.md') && !wanted.has(key)) };
  }

  private async writePage(lease: Lease, name: string, periods: Periods): Promise<void> {
    const key = KEYS.seriesPage(name);
    const found = await this.store.get(key);
    const kept = linesKeptIn(found?.bytes.toString());
    const counts = periods.flatMap(([period, { series = {} }]): [string, number][] =>
      Object.hasOwn(series, name) ? [[period, series[name] ?? 0]] : [],
    );
    const lines: string[] = [];
    for (const [period, meetings] of counts) {
      const wanted = Math.min(meetings, MOST_MEETINGS - lines.length);
      const known = this.changes.get(name)?.get(period) ?? kept.get(period) ?? [];
      const own = known.length >= wanted ? known : linesOf(bySeries(await this.rowsOf(period)).get(name));
      lines.push(...own.slice(0, wanted));
    }
    const [newest, ...others] = lines.map(idOf);
    const main = newest && (others.findLast((other) => isBreakoutOf(newest, other)) ?? newest);
    const text = pageOf(name, main ? await peekRecord(this.store, main) : null, lines, counts);
    if (text !== found?.bytes.toString()) await lease.put(key, text, found?.version ?? null);
  }
}
