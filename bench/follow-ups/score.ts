// Scores `done` and `reversed` links on short series, which a model wrote and labelled.
// In a series, `# DAY` starts a meeting, `{name}` marks an item, and `{done name}` or `{reversed name}` its end.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openArchive } from '@gistree/pipeline';
import { inScratch } from '../measure.ts';

interface Line {
  day: string;
  text: string;
  labels: string[];
}

/** Each as a series, a day, a relation and an item. */
export interface Score {
  right: string[];
  wrong: string[];
  missed: string[];
}

function linesOf(file: string): Line[] {
  const meetings = readFileSync(file, 'utf8').split(/^# /m).slice(1);
  return meetings.flatMap((meeting) => {
    const [day = '', ...lines] = meeting.trim().split('\n');
    return lines.map((line) => ({
      day,
      text: line.replace(/ \{.*/, ''),
      labels: Array.from(line.matchAll(/\{(.*?)\}/g), ([, label = '']) => label),
    }));
  });
}

/** An item that the engine did not find counts as missed. */
export async function scoreFollowUps(set: string, scratch: string): Promise<Score> {
  const archive = await openArchive(join(scratch, set), { cacheFolder: join(scratch, 'cache') });
  const [truths, links] = [new Set<string>(), new Set<string>()];
  for (const name of readdirSync(join(import.meta.dirname, set))) {
    const [lines, series] = [linesOf(join(import.meta.dirname, set, name)), name.replace('.txt', '')];
    mkdirSync(join(scratch, series));
    for (const { day, text, labels } of lines) {
      writeFileSync(join(scratch, series, `${day} ${series}.txt`), `${text}\n`, { flag: 'a' });
      for (const label of labels) if (label.includes(' ')) truths.add(`${series} ${day} ${label}`);
    }
    await archive.run(join(scratch, series), { series });
    for (const { date, quote, followUps } of (await archive.items({ series, kind: 'all', unsure: true })).items) {
      const line = lines.find(({ day, text }) => day === date && text.includes(quote));
      const item = line?.labels.find((label) => !label.includes(' ')) ?? `"${quote}"`;
      for (const { relation, date: day } of followUps)
        if (relation === 'done' || relation === 'reversed') links.add(`${series} ${day} ${relation} ${item}`);
    }
  }
  await archive.close();
  return {
    right: [...links].filter((link) => truths.has(link)),
    wrong: [...links].filter((link) => !truths.has(link)),
    missed: [...truths].filter((truth) => !links.has(truth)),
  };
}

export const benchFollowUps = (): Promise<void> =>
  inScratch(async (scratch) => {
    for (const set of ['tuned', 'fresh']) {
      const { right, wrong, missed } = await scoreFollowUps(set, scratch);
      console.log(`${set}: ${right.length} right, ${wrong.length} wrong, ${missed.length} missed`);
    }
  });
