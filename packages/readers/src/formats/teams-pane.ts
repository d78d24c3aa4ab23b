import { at, sum } from '@gistree/core';
import { type Document, type Draft, type Speech, said } from '../format.ts';
import { CLOCK, parseClock } from '../pieces/clock.ts';
import { BOILERPLATE, readEntries } from '../pieces/entries.ts';
import { shapeOf } from '../pieces/labels.ts';

// Text that is copied from Teams' transcript pane brings along what is there for screen readers. A turn has a name, and
// a line such as `1 minute 2 seconds1:02`. Each remark in it has a line such as `Ana Ruiz 1 minute 2 seconds`.

const UNITS: [word: string, seconds: number][] = [
  ['hours?|stunden?|heures?|horas?|or[ae]|u(?:ur|ren)|tim(?:me|mar|er?)|час\\p{L}{0,2}|時間|小时|시간', 3600],
  ['min\\p{L}{0,5}|минут\\p{L}?|分钟?|분', 60],
  ['se[ckg]\\p{L}{0,6}|секунд\\p{L}?|秒钟?|초', 1],
];
const AMOUNT = new RegExp(String.raw`(\d{1,3}) ?(?:${UNITS.map(([word]) => `(${word})`).join('|')})`, 'giu');
const OFFSET = String.raw`(?:\d{1,3} ?(?:${UNITS.map(([word]) => word).join('|')}),? ?){1,3}`;
const TURN = new RegExp(`^${OFFSET}(${CLOCK})$`, 'iu');
const REMARK = new RegExp(`^(?:(.{1,200}?) )??(${OFFSET})$`, 'iu');
const BARE_CLOCK = new RegExp(`^${CLOCK}$`);
const INITIALS = /^\p{Lu}{1,3}$/u;

const amountsIn = (offset: string): number[] =>
  [...offset.matchAll(AMOUNT)].map(([, count, ...units]) => Number(count) * at(UNITS, units.findIndex(Boolean))[1]);

/** Without the lines that open turns, only a name and an offset in two units is unlike speech. */
function isPlainlyRemark(line: string): boolean {
  const [, name, offset = ''] = REMARK.exec(line) ?? [];
  return name !== undefined && amountsIn(offset).length > 1 && shapeOf(name) === 'name';
}

export const isPane = ({ opening }: Document): boolean =>
  opening.filter((line) => TURN.test(line) || isPlainlyRemark(line)).length > opening.length / 5;

export function readPane(document: Document, marker: RegExp): Draft {
  const rows = document.lines.flatMap((line, index) => (line.trim() ? { line: line.trim(), index } : []));
  const openings = new Map<number, Speech | typeof BOILERPLATE>();
  const names = new Set<string>();
  rows.forEach(({ line, index }, row) => {
    const [, nextName] = REMARK.exec(rows[row + 1]?.line ?? '') ?? [];
    const clock = TURN.exec(line)?.[1] ?? (nextName && BARE_CLOCK.test(line) ? line : undefined);
    if (!clock) return;
    // Above the clock: the name, perhaps an avatar's initials, perhaps the offset in words.
    const above = rows.slice(Math.max(0, row - 3), row).reverse();
    const isTrimming = (text: string): boolean => INITIALS.test(text) || (REMARK.test(text) && !REMARK.exec(text)?.[1]);
    const name = nextName ?? above.find((one) => !isTrimming(one.line))?.line ?? above[0]?.line ?? '';
    const initials = name.split(/[\s,]+/).map((word) => word.charAt(0).toUpperCase());
    for (const one of above) {
      // 'OK' is speech, unless it is Oda Klein's turn.
      const isOwn = INITIALS.test(one.line) ? initials.includes(one.line.charAt(0)) : isTrimming(one.line);
      if (one.line !== name && !isOwn) break;
      openings.set(one.index, BOILERPLATE);
    }
    names.add(name);
    openings.set(index, said(name, '', parseClock(clock)));
  });

  let reached = 0;
  return readEntries(document, {
    open: (line, index, last) => {
      const opening = openings.get(index);
      if (opening) return opening;
      const [, name, offset = ''] = REMARK.exec(line) ?? [];
      const start = sum(amountsIn(offset));
      const mayBeNew = (!last || !names.size) && isPlainlyRemark(line) && start >= reached;
      if (name && (names.has(name) || name === last?.speaker || mayBeNew)) {
        reached = start;
        return said(name, '', start);
      }
      return marker.test(line) && (!last || last.text.trim()) ? BOILERPLATE : undefined;
    },
    isHeader: (line) => /^(?:Transcript\b|Search$|Download$|AI-generated content)/.test(line),
  });
}
