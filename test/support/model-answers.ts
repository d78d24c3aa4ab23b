// A careful minute-taker for the stand-in: it reads what it is sent, and answers at about a real model's length.
import { splitSentences } from '@gistree/core';
import type { Call } from './model.ts';

const KINDS = [
  ['followup', /^(To answer|Scrap)\b/],
  ['action', /\bI(?:'ll| will) /],
  ['decision', /\b(?:we decided|let's go with)\b/i],
  ['question', /^(?:Why|What|How|Who|When)\b.{20,}\?$/],
  ['idea', /\b(?:what if|maybe we could)\b/i],
] as const;

const firstWords = (text: string, count: number): string =>
  text
    .replace(/[.!?]/g, '')
    .split(/\s+/)
    .slice(0, count)
    .join(' ')
    .slice(0, count * 12);

const noteOn = (text: string, index: number): object => ({
  number: index + 1,
  headline: `Model: ${firstWords(text, 6)}`,
  summary: `The model read: ${firstWords(text, 34)}.`,
});

/** The turns of each numbered part. */
export const partsIn = (input: string): { speaker: string; speech: string }[][] =>
  input
    .split(/(?:^|\n\n)\[\d+\]\n/)
    .slice(1)
    .map((part) => {
      return part.split('\n').map((line) => {
        const colon = line.indexOf(': ');
        return { speaker: line.slice(0, colon), speech: line.slice(colon + 2) };
      });
    });

function windowNotes({ input, body }: Call): object {
  const { items, moods } = body.response_format?.json_schema?.schema.properties ?? {};
  const parts = partsIn(input);
  const said = parts.flatMap((turns, index) =>
    turns.flatMap(({ speaker, speech }) => {
      return splitSentences(speech).map((sentence) => ({ part: index + 1, speaker, sentence: sentence.trim() }));
    }),
  );
  return {
    parts: parts.map((turns, index) => noteOn(turns.map(({ speech }) => speech).join(' '), index)),
    items: said
      .flatMap(({ part, speaker, sentence }) => {
        const [kind] = KINDS.find(([, pattern]) => pattern.test(sentence)) ?? [];
        const quote = sentence.split(' ').slice(0, 25).join(' ');
        const due = /\bby \w+day\b/.exec(sentence)?.[0] ?? null;
        return kind ? [{ part, quote, kind, text: quote, reply: null, who: speaker, due, why: null, sure: true }] : [];
      })
      .slice(0, items?.maxItems),
    moods: said
      .filter(({ sentence }) => /\b(?:worried|excellent)\b/i.test(sentence) && sentence.length < 200)
      .map(({ part, sentence: quote }) => ({ part, quote, mood: /worried/i.test(quote) ? 'uneasy' : 'pleased' }))
      .slice(0, moods?.maxItems),
  };
}

function sectionNotes({ input, instructions }: Call): object {
  const [notes = '', sections = ''] = input.split('\n\nSections:\n');
  const lines = notes.split('\n').map((line) => line.replace(/^.*The model read: /, ''));
  return {
    sections: [...sections.matchAll(/^\d+\. notes (\d+)/gm)].map(([, first], index) => {
      return noteOn(lines[Number(first)] ?? '', index);
    }),
    ...(instructions.includes('overview') && {
      overview: `The model's overview: ${firstWords(lines.join(' '), 150)}.`,
    }),
  };
}

/** The answers to the engine's prompts. */
export const MEETING_ANSWERS: Record<string, (call: Call) => object> = {
  window_notes: windowNotes,
  section_notes: sectionNotes,
  follow_ups: (): object => ({ links: [] }),
  item_links: (): object => ({ links: [] }),
};
