import { readdirSync, readFileSync } from 'node:fs';
import { countSentences, ITEM_KINDS, meetingNotesSchema, nodesOf } from '@gistree/core';
import { offlineEngine } from '@gistree/engines/offline';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { meetingOf, notesOf } from './notes-of.ts';

const examples = new URL('../../../examples/', import.meta.url);
const name = readdirSync(examples, { recursive: true }).find((file) => file.endsWith('.transcript.vtt'));
const planning = readFileSync(new URL(name, examples), 'utf8');

async function expectRulesKept(meeting) {
  const notes = await notesOf(meeting);
  const { nodes, topics, findings, sentiment, summary } = { ...notes, ...meetingNotesSchema.parse(notes) };
  expect(summary.trim()).not.toBe('');
  expect(topics).toHaveLength(meeting.outline.topics.length);
  for (const note of [...nodesOf(meeting.outline.root).map(({ path }) => nodes[path]), ...topics]) {
    expect(note.headline).toMatch(/^.{1,100}$/u);
    expect(note.summary.trim()).not.toBe('');
    expect(countSentences(note.summary)).toBeLessThanOrEqual(4);
  }
  for (const { children } of nodesOf(meeting.outline.root)) {
    expect(new Set(children.map(({ path }) => nodes[path].headline)).size).toBe(children.length);
  }
  const items = ITEM_KINDS.flatMap((kind) => findings?.[kind] ?? []);
  for (const { utterance, quote } of [
    ...items.flatMap(({ evidence, answer }) => [...evidence, answer ?? []].flat()),
    ...(sentiment ?? []),
  ]) {
    expect(quote).not.toBe('');
    expect(meeting.utterances[utterance].text).toContain(quote);
  }
  return notes;
}

describe('the planning example', () => {
  test('is named by its agenda, at every level', async () => {
    const { topics, nodes, summary } = await expectRulesKept(meetingOf(planning, { name }));
    const agenda = ['Checkout redesign', 'Database migration', 'Support tickets', 'Hiring', 'Launch in Portugal'];
    expect(topics.map(({ headline }) => headline).slice(-5)).toEqual(agenda);
    for (const text of [nodes[''].summary, summary.split('\n')[0]]) {
      for (const subject of agenda) expect(text.toLowerCase()).toContain(subject.toLowerCase());
    }
  });

  test('gets the same notes however it is cut into windows, and wherever they are read', async () => {
    const small = meetingOf(planning, { name, windowTokens: 600 });
    expect(small.outline.windows.length).toBeGreaterThan(5);
    const apart = await Promise.all(
      small.outline.windows.map((window) => offlineEngine.summarize(structuredClone(small), window)),
    );
    expect(await offlineEngine.combine(structuredClone(small), apart)).toEqual(
      await offlineEngine.combine(
        small,
        await Promise.all(small.outline.windows.map((window) => offlineEngine.summarize(small, window))),
      ),
    );
    expect(await notesOf(small)).toEqual(await notesOf(meetingOf(planning, { name })));
  });

  test("combines a model's notes: repeats merge, and only repeated headlines change", async () => {
    const meeting = meetingOf(planning, { name, windowTokens: 2500 });
    const written = meeting.outline.windows.map(({ leaves, first }, index) => ({
      leaves: leaves.map(() => ({ headline: 'Planning', summary: 'They plan.' })),
      findings: {
        actionItems: [
          {
            text: 'Write the migration runbook',
            confidence: 0.9,
            assignee: index ? 'Tom Becker' : null,
            due: null,
            evidence: [{ utterance: first, quote: 'a' }],
          },
        ],
        decisions: [],
        questions: [],
        ideas: [],
      },
      sentiment: [],
      gaps: [],
      warnings: [],
    }));
    const { nodes, findings } = await offlineEngine.combine(meeting, written);
    expect(findings.actionItems).toMatchObject([{ assignee: 'Tom Becker', evidence: { length: written.length } }]);
    expect(nodes['2.1']).toBeUndefined();
    expect(nodes['2.2']).toEqual({ headline: expect.not.stringMatching(/^Planning$/), summary: 'They plan.' });
  });
});

test('a sentence is tidied, and put together across cues and interjections', async () => {
  const cues = [
    ['Ana', 'Um, so the the new supplier, uh, delivers the steel'],
    ['Ben', 'Mm-hmm.'],
    ['Ana', 'two weeks sooner than, you know, the old supplier.'],
  ];
  const text = `WEBVTT\n\n${cues.map(([who, said], second) => `00:00:0${second}.000 --> 00:00:0${second}.900\n<v ${who}>${said}</v>`).join('\n\n')}\n`;
  const { nodes } = await notesOf(meetingOf(text, { name: 'a.vtt' }));
  expect(nodes[''].summary).toBe('The new supplier delivers the steel two weeks sooner than the old supplier (Ana).');
});

test.each([
  [
    'Japanese',
    '田中: 来年度の予算について話しましょう。予算は三割増える見込みです。\n\n佐藤: 広告の予算は削減するべきだと思います。\n\n田中: はい。',
    '予算',
  ],
  [
    'German',
    'Anna: Der Haushalt ist zu knapp für das neue Lager.\n\nBernd: Wir müssen den Haushalt bis Freitag prüfen.\n\nAnna: Gut.',
    'Haushalt',
  ],
])('%s gets notes, but no claim about items', async (_, text, subject) => {
  const { findings, sentiment, nodes } = await expectRulesKept(meetingOf(text));
  expect([findings, sentiment]).toEqual([null, null]);
  expect(nodes[''].headline).toContain(subject);
});

test.each([
  ['no punctuation', "we will send the plan and i'll check the budget ".repeat(600)],
  ['one giant word', `We decided ${'a'.repeat(300_000)}`],
  ['a run of punctuation', `I will ${'?!.,'.repeat(50_000)} go`],
  ['a run of spaces', `I'll send the plan${' '.repeat(200_000)}by Friday. Is it ready?`],
  ['emoji', `a ${'🎉 👍🏽 '.repeat(800)}`],
  ['Thai', 'วันนี้เราจะคุยเรื่องงบประมาณของปีหน้า'.repeat(300)],
  ['code', 'if (constructor) { return __proto__.toString($&); } // TODO: we should fix this.\n'.repeat(200)],
  [
    'one line many times',
    "Ana: I'll send the plan by Friday. Let's go with blue.\n\nBen: Is it ready?\n\n".repeat(1500),
  ],
])('keeps the rules for %s', (_, text) => expectRulesKept(meetingOf(text)));

test('keeps the rules for any mixture of cues and noise', async () => {
  const cues = [
    "I'll",
    'send it',
    'can you',
    'Sure.',
    "let's go with",
    'we decided',
    'by Friday',
    'Ben,',
    'um',
    '?',
    '.',
    'Mr.',
    'because',
    'Agreed.',
    'move on to',
    'the plan',
    'Yes.',
    '\n\nAna:',
    '\n\nBen:',
    '—',
    '[',
    '"',
    '会議。',
    'ще',
  ];
  const texts = fc.array(
    fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...cues) }, fc.string({ unit: 'grapheme', maxLength: 4 })),
    { maxLength: 700, size: 'max' },
  );
  await fc.assert(
    fc.asyncProperty(
      texts,
      async (pieces) => void (await expectRulesKept(meetingOf(`Ana: Hello ${pieces.join(' ')}`))),
    ),
    { seed: 1, numRuns: 60 },
  );
});
