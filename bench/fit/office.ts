import { readFileSync } from 'node:fs';
import { at } from '@gistree/core';
import { type Labelled, sizeOf, transcriptOf } from './corpus.ts';

export const OFFICE_SETS = ['office-1', 'office-2', 'office-3'];

export interface OfficeMeeting extends Labelled {
  tasks: { utterance: number; owner: string | null; due: string | null }[];
}

/**
 * Reads `samples/NAME.txt`: invented meetings, written and labelled by a model. Each opens with `# Title, date`. After
 * ` // ` on a line, T marks a new topic, D a decision, and A(owner, due) a task; a bare A accepts or repeats one.
 */
export function readOffice(set: string): OfficeMeeting[] {
  const text = readFileSync(new URL(`samples/${set}.txt`, import.meta.url), 'utf8');
  return text
    .trim()
    .split('\n\n')
    .map((block) => {
      const [heading = '', ...lines] = block.split('\n');
      const [name = '', day = null] = heading.slice(2).split(', ');
      const speech = lines.map((line) => at(line.split(' // '), 0));
      const marks = lines.map((line) => line.split(' // ')[1] ?? '');
      const marked = (mark: string): number[] =>
        marks.flatMap((all, index) =>
          all
            .replace(/\(.*?\)/g, '')
            .split(' ')
            .includes(mark)
            ? [index]
            : [],
        );
      const transcript = transcriptOf(`${name}.txt`, Buffer.from(speech.join('\n\n')));
      const sizes = speech.map((line) => sizeOf(line.slice(line.indexOf(': '))));
      const tasks = marks.flatMap((all, utterance) =>
        [...all.matchAll(/A\(([^,)]*)(?:, (.*?))?\)/g)].map(([, owner, due]) => ({
          utterance,
          owner: owner || null,
          due: due ?? null,
        })),
      );
      const labels = { sizes, topics: [0, ...marked('T')], actionItems: marked('A'), decisions: marked('D') };
      return { set, name, series: name, day, transcript, labels, tasks };
    });
}
