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

/** Reads `samples/sentences.txt`, also model-written: on each line D for a decision, A for a task or -, and a sentence. */
export function readSentences(): Labelled {
  const lines = readFileSync(new URL('samples/sentences.txt', import.meta.url), 'utf8')
    .trim()
    .split('\n');
  const speech = lines.map((line, index) => `Speaker ${index % 2}: ${line.slice(2)}`);
  const marked = (mark: string): number[] => lines.flatMap((line, index) => (line.startsWith(mark) ? [index] : []));
  return {
    set: 'sentences',
    name: 'sentences',
    series: 'sentences',
    day: null,
    transcript: transcriptOf('sentences.txt', Buffer.from(speech.join('\n\n'))),
    labels: { sizes: lines.map((line) => sizeOf(line.slice(2))), actionItems: marked('A'), decisions: marked('D') },
  };
}
