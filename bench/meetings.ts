import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const NAMES = ['Ada Brook', 'Bram Cole', 'Cleo Dunn', 'Dev Enright', 'Esme Frost', 'Finn Gale', 'Gita Hale'];
const SUBJECTS = [
  ['the budget', 'the invoices', 'the forecast', 'the audit', 'supplier payments'],
  ['the release', 'the test suite', 'the rollout plan', 'the staging server', 'crash reports'],
  ['the hiring plan', 'the interviews', 'the job advert', 'onboarding', 'salary bands'],
  ['the warehouse', 'the delivery vans', 'the loading dock', 'stock levels', 'the night shift'],
  ['the newsletter', 'the spring campaign', 'the landing page', 'press coverage', 'the brochure'],
  ['the help desk', 'the ticket backlog', 'refund requests', 'reply times', 'the knowledge base'],
];
const DAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday'];

/** The same seed gives the same numbers, from 0 up to 1. */
export function randomOf(seed: number): () => number {
  let state = Math.imul(seed + 1, 0x9e3779b1) >>> 0;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return (state >>> 8) / 2 ** 24;
  };
}

/** An invented meeting of about `words` words, as `Name: speech` lines, with topics, promises and decisions. */
export function inventMeeting(seed: number, words: number): string {
  const random = randomOf(seed);
  const pick = <T>(list: T[]): T => list[Math.floor(random() * list.length)] as T;
  const figure = (): number => 2 + Math.floor(random() * 900);
  const lines: string[] = [];
  let subjects = pick(SUBJECTS);
  const remarks = [
    (): string =>
      `We counted ${figure()} problems with ${pick(subjects)} last month, and ${figure()} with ${pick(subjects)}.`,
    (): string =>
      `Um, I think ${pick(subjects)} took ${figure()} hours because ${pick(subjects)} changed ${figure()} times.`,
    (): string =>
      `About ${figure()} people mentioned ${pick(subjects)}, which is ${figure()} more than ${pick(subjects)}.`,
    (): string =>
      `The cost of ${pick(subjects)} rose by ${figure()} euros, so ${pick(subjects)} needs ${figure()} fixes.`,
  ];
  const moves = [
    (): string => `I'll review ${pick(subjects)} and send ${figure()} figures by ${pick(DAYS)}.`,
    (): string => `We decided to postpone ${pick(subjects)} for ${figure()} days.`,
    (): string => `Why did ${pick(subjects)} slip by ${figure()} days?`,
    (): string => `Maybe we could combine ${pick(subjects)} with ${pick(subjects)}.`,
  ];
  for (let said = 0, topicEnd = 900; said < words; ) {
    let speech = `${pick(remarks)()} ${random() < 0.12 ? pick(moves)() : pick(remarks)()}`;
    if (said > topicEnd) {
      subjects = pick(SUBJECTS.filter((other) => other !== subjects));
      speech = `Okay, let's move on to ${subjects[0]}. ${speech}`;
      topicEnd = said + 500 + random() * 1500;
    }
    lines.push(`${pick(NAMES)}: ${speech}`);
    said += speech.split(' ').length + 2;
  }
  return `${lines.join('\n\n')}\n`;
}

/** Meeting number `index` of a series, with a dated name. */
export function inventFile(index: number, words: number): [name: string, text: string] {
  const day = new Date(Date.UTC(2024, 0, 1 + (index % 730))).toISOString().slice(0, 10);
  return [`${day} team ${index}.txt`, inventMeeting(index, words)];
}

export function inventFolder(folder: string, meetings: number, words: number): string {
  mkdirSync(folder, { recursive: true });
  for (let index = 0; index < meetings; index++) {
    const [name, text] = inventFile(index, words);
    writeFileSync(join(folder, name), text);
  }
  return folder;
}
