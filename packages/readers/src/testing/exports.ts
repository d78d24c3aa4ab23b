import { at, formatClock } from '@gistree/core';
import { zipSync } from 'fflate';

// One made-up meeting as each tool would export it, at any length, for tests and benchmarks.

export interface Remark {
  speaker: string;
  start: number;
  text: string;
}

const SPEAKERS = ['Ana Ruiz', 'Bo Lindgren', 'Chidi Eze'];
const WORDS = `we should order more tiles before the roof is opened and ask whether any crew can start on Monday because
  last year it rained for weeks so our budget for scaffolding ran out while nobody checked gutters paint windows stairs
  permits invoices neighbours ladders timber bricks mortar plans quotes lights drains fences`.split(/\s+/);

/** A function that gives whole numbers below a bound, the same for the same seed. */
export function seeded(seed: number): (bound: number) => number {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  return (bound) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * bound);
  };
}

/** Sentences of twelve words, five seconds apart. */
export function remarks(words: number, seed = 1): Remark[] {
  const random = seeded(seed);
  return Array.from({ length: Math.ceil(words / 12) }, (_, index) => ({
    speaker: at(SPEAKERS, random(SPEAKERS.length)),
    start: index * 5 + 2,
    text: `Then ${Array.from({ length: 11 }, () => WORDS[random(WORDS.length)]).join(' ')}.`,
  }));
}

export function zip(files: Record<string, string | Uint8Array>): Buffer {
  const entries = Object.entries(files).map(([name, content]) => [name, Buffer.from(content)]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level: 1, mtime: '2000-01-01' }));
}

/** A line break in a paragraph becomes a `w:br`. */
export function docx(paragraphs: string[]): Buffer {
  const body = paragraphs.map(
    (text) => `<w:p><w:r><w:t>${text.replaceAll('\n', '</w:t><w:br/><w:t>')}</w:t></w:r></w:p>`,
  );
  return zip({ 'word/document.xml': `<w:document xmlns:w="w"><w:body>${body.join('')}</w:body></w:document>` });
}

const clock = (seconds: number): string => new Date(seconds * 1000).toISOString().slice(11, 19);
const range = (start: number, mark: string): string => `${clock(start)}${mark}000 --> ${clock(start + 4)}${mark}500`;

const lines =
  (write: (remark: Remark, index: number) => string, header = '') =>
  (meeting: Remark[]): string =>
    `${header}${meeting.map(write).join('\n')}\n`;

export function chatgptConversation(meeting: Remark[], id: string): object {
  const nodes = meeting.map(({ text }, index) => {
    const message = {
      author: { role: index % 2 ? 'assistant' : 'user' },
      content: { content_type: 'text', parts: [text] },
    };
    return [`n${index}`, { parent: index ? `n${index - 1}` : null, message }];
  });
  const mapping = Object.fromEntries(nodes);
  return {
    conversation_id: id,
    title: `Roof ${id}`,
    create_time: 1724155200,
    current_node: `n${meeting.length - 1}`,
    mapping,
  };
}

const slackDay = (meeting: Remark[]): string =>
  JSON.stringify(
    meeting.map(({ speaker, start, text }) => ({
      type: 'message',
      username: speaker,
      ts: `${1710849600 + start}.000100`,
      text,
    })),
  );

/** By the name of the format that reads each. */
export const EXPORTS = {
  text: lines(({ speaker, start, text }) => `[${clock(start)}] ${speaker}: ${text}\n`),
  vtt: lines(({ speaker, start, text }) => `${range(start, '.')}\n<v ${speaker}>${text}</v>\n`, 'WEBVTT\n\n'),
  srt: lines(({ speaker, start, text }, index) => `${index + 1}\n${range(start, ',')}\n${speaker}: ${text}\n`),
  'zoom-captions': lines(({ speaker, start, text }) => `[${speaker}] ${clock(start + 36_000)}\n${text}\n`),
  'zoom-chat': lines(({ speaker, start, text }) => `${clock(start + 36_000)} From ${speaker} to Everyone:\n\t${text}`),
  'webex-chat': lines(({ speaker, start, text }) => `2024-04-16 ${clock(start)} : ${speaker} : ${text}`),
  whatsapp: lines(({ speaker, start, text }) => `[16/04/2024, ${clock(start)}] ${speaker}: ${text}`),
  meet: lines(({ speaker, start, text }) => `${clock(start)}\n${speaker}: ${text}`, 'Roof - Transcript\n'),
  otter: lines(({ speaker, start, text }) => `${speaker}  ${formatClock(start)}  \n${text}\n`),
  irc: lines(({ speaker, start, text }) => `${clock(start)} <${speaker.slice(0, 2)}> ${text}`),
  parliament: lines(({ speaker, text }) => `  Mr. ${speaker.toUpperCase()}. ${text}`),
  csv: lines(({ speaker, start, text }) => `${speaker},${start}.5,"${text}"`, 'speaker,start,text\n'),
  teams: (meeting) => docx(meeting.map(({ speaker, start, text }) => `\n${speaker}   ${formatClock(start)}\n${text}`)),
  segments: (meeting) => JSON.stringify(meeting.map((remark) => ({ ...remark, start: formatClock(remark.start) }))),
  whisper: (meeting) => JSON.stringify({ segments: meeting.map((remark) => ({ ...remark, end: remark.start + 4 })) }),
  deepgram: (meeting) => {
    const words = meeting.flatMap(({ speaker, start, text }) =>
      text.split(' ').map((word, index) => ({
        word,
        speaker: SPEAKERS.indexOf(speaker),
        start: start + index / 4,
        end: start + index / 4 + 0.25,
      })),
    );
    return JSON.stringify({ results: { channels: [{ alternatives: [{ words }] }] } });
  },
  messages: lines(({ speaker, text }) => JSON.stringify({ role: 'user', name: speaker, content: text })),
  chatgpt: (meeting) => JSON.stringify([chatgptConversation(meeting, 'a')]),
  slack: (meeting) => zip({ 'roof/2024-03-19.json': slackDay(meeting) }),
} satisfies Record<string, (meeting: Remark[]) => string | Buffer>;
