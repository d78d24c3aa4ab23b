import { checkSize, type Draft, NoHierarchy, SEQUENCE } from '../draft.ts';
import { splitList, titleOf } from '../items.ts';
import { frameworkOf, ladderOf } from './ladder.ts';
import { isProse, type Line, linesOf } from './lines.ts';
import { readOutline } from './outline.ts';
import { readSentences } from './sentences.ts';
import { readTable } from './table.ts';
import { type Hints, LEVEL_WORDS } from './vocabulary.ts';

export interface OfflineReading {
  /** One, or two when the structure is unclear. */
  drafts: Draft[];
  /** The content states its structure by its layout, so no model could read it better. */
  isExact: boolean;
}

/** Levels on one line: "From lowest to highest: A, B, C", or "A → B → C". */
function readInlineLevels(lines: readonly Line[], hints: Hints): Draft | undefined {
  const text = lines.map((line) => line.text).join('\n');
  const [, preface = '', list = ''] = /^([^:]{1,300}[:\n])?\s*([^\n:.]+)\.?$/.exec(text) ?? [];
  const hasArrows = /->|→|=>/.test(list) && !/->|→|=>/.test(preface);
  const names = hasArrows
    ? list.split(/ *(?:->|→|=>) */)
    : list
        .split(/[,;] *(?:and |и )?/)
        .flatMap((part, index, all) =>
          index === all.length - 1 && !/, (?:and|и) /.test(list) ? splitList(part) : part,
        );
  const isLevels = frameworkOf(names) || LEVEL_WORDS.test(preface) || (hasArrows && hints.type);
  if (names.length < 3 || (!hasArrows && !preface.endsWith(':') && !frameworkOf(names))) return undefined;
  if (!isLevels && hasArrows) throw new NoHierarchy(SEQUENCE);
  const title = titleOf(preface.replace(/ (?:are|са):$/, ''));
  return isLevels
    ? ladderOf(
        names.map((name) => ({ text: name, details: [] })),
        title,
        preface,
        hints,
      )
    : undefined;
}

export function readOffline(content: string, hints: Hints): OfflineReading {
  // No layout spends more than a few lines on an entity, so anything longer is refused before it is read.
  const count = content.match(/^.*\S/gm)?.length ?? 0;
  if (count > hints.mostEntities * 4 + 50) checkSize(count, hints.mostEntities);
  const table = readTable(content, hints);
  if (table) return { drafts: [table], isExact: true };
  const lines = linesOf(content);
  const prose = (lines.length <= 3 ? readInlineLevels(lines, hints) : undefined) ?? readSentences(lines);
  if (prose) return { drafts: [prose], isExact: false };
  return { drafts: readOutline(lines, hints), isExact: lines.filter(isProse).length < lines.length / 2 };
}
