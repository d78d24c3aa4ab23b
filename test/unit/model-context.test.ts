import { countTokens, joinQuotes, type Meeting, namesOf, sum, type Utterance } from '@gistree/core';
import { describe, expect, test } from 'vitest';
import { inventMeeting } from '../../bench/meetings.ts';
import { backgroundOf } from '../../packages/engines/src/openai/notes/background.ts';
import { showParts } from '../../packages/engines/src/openai/notes/excerpt.ts';
import { scriptOf } from '../../packages/engines/src/openai/notes/script.ts';
import { withModel } from '../support/model-runs.ts';

const NAME = '2026-03-10 Secret title.vtt';
const said = (speaker: string, text: string, channel?: Utterance['channel']): Utterance => {
  return { speaker, text, start: null, end: null, channel };
};
const captions = (...cues: string[]): string =>
  `WEBVTT\n\n${cues.map((cue, index) => `00:${10 + index}:00.000 --> 00:${10 + index}:05.000\n${cue}\n`).join('\n')}`;

const CALL = captions(
  'Ann Lee: What is the cap on deposits for?',
  'Jay || Acme Labs: Well, it is there to limit',
  'Jay || Acme Labs: um, the stake ratio.',
  'Ann Lee: Mm-hmm.',
  "Jay || Acme Labs: That's the primary goal.",
  'Ann Lee: Then the authors should rewrite the draft. And I might try',
  'Ann Lee: the new build, if there is time.',
  'Jay || Acme Labs: We could also drop the old tests. I will tell Acme Labs.',
);

async function notesOn(items: object[]) {
  const blank = { part: 1, text: 'A claim.', sure: true };
  const answerOf = (good) => ({ ...good, items: items.map((item) => ({ ...blank, ...item })) });
  const model = await withModel({ [NAME]: CALL }, { misbehave: (_, good) => ({ answer: answerOf(good) }) });
  const { calls } = await model.run();
  await model.verify();
  const record = model.record();
  return { calls, record, page: (path) => model.read(`packets/${record.sessionId}-transcript-output/${path}`) };
}

describe('quotes', () => {
  test('an answer over three cues is one quote, beside its sentence', async () => {
    const reply = "to limit the stake ratio. That's the primary goal";
    const { page } = await notesOn([
      { kind: 'question', quote: 'What is the cap on deposits for?', reply, answer: 'It limits the stake ratio.' },
    ]);
    expect(page('04-entities/questions.md')).toContain(
      "**Answer:** It limits the stake ratio. “to limit um, the stake ratio. That's the primary goal.” — Jay",
    );
  });

  test('the offline engine also shows a sentence of two cues as one quote', async () => {
    const text = captions(
      'Ann: Why did the rollout slip last week?',
      'Bob: The staging server was down because',
      'Bob: the disk had filled up with logs.',
      'Bob: I will send the report to',
      'Bob: the auditors by Friday.',
    );
    const { run, record, read } = await withModel({ [NAME]: text });
    await run({ engine: 'offline' });
    const page = (name) => read(`packets/${record().sessionId}-transcript-output/04-entities/${name}.md`);
    expect(page('questions')).toContain('“The staging server was down because the disk had filled up with logs.”');
    expect(page('action-items')).toContain('“I will send the report to the auditors by Friday.”');
  });

  test.each([
    ['two people', [said('Ann', 'We ship'), said('Bob', 'on Monday')]],
    ['talk and chat', [said('Ann', 'We ship'), said('Ann', 'on Monday', 'chat')]],
    ['words between', [said('Ann', 'We ship nothing at all, unless'), said('Ann', 'on Monday')]],
    ['a cue between', [said('Ann', 'We ship'), said('Ann', 'never'), said('Ann', 'on Monday')]],
  ])('pieces stay apart across %s', (_, utterances) => {
    const pieces = [
      { utterance: 0, quote: 'We ship' },
      { utterance: utterances.length - 1, quote: 'on Monday' },
    ];
    expect(joinQuotes(utterances, pieces)).toEqual(pieces);
  });
});

test('the summary marks what is tentative, lists proposals, and keeps what is unclear apart', async () => {
  const { page } = await notesOn([
    { kind: 'action', quote: 'I might try the new build', text: 'Try the build.', who: 'Ann Lee', tentative: true },
    { kind: 'idea', quote: 'We could also drop the old tests', text: 'Drop the old tests.' },
    { kind: 'decision', quote: 'rewrite the draft', text: 'Misheard.', sure: false },
  ]);
  expect(page('01-summary.md')).toMatch(/## Who does what\n\n- \*\*Ann Lee:\*\* Try the build\. \(tentative; /);
  expect(page('01-summary.md')).toMatch(/## Proposed\n\n- Drop the old tests\./);
  expect(page('01-summary.md')).toMatch(/Unsure.*\n\n- Misheard/);
  expect(page('08-workitems/suggested-tasks.md')).toContain('Confirm that this was really agreed');
});

test('turns bear names, and an owner is a person or a group that was named', async () => {
  const owners = ['the authors', 'Jay', 'Acme Labs', 'the reviewers', 'Draft'];
  const { calls, record } = await notesOn(
    owners.map((who) => ({ kind: 'action', quote: 'the authors should rewrite the draft', text: `For ${who}.`, who })),
  );
  expect(record.actionItems.map(({ assignee }) => assignee)).toEqual([
    'the authors',
    'Jay || Acme Labs',
    'Acme Labs',
    null,
    null,
  ]);
  expect(calls[0].input).toMatch(/^Jay: Well/m);
  expect(calls[0].input.split('Jay || Acme Labs')).toHaveLength(2);
});

test('a label gives way to its name, unless two people share that', () => {
  const labels = ['Chris - Base', 'Ann (she/her)', 'Jean-Luc|Ops', 'Sam (Sales)', 'sam | Ops', '(host)', '1 | Room'];
  expect([...namesOf(labels).values()]).toEqual(['Chris', 'Ann', 'Jean-Luc', ...labels.slice(3)]);
});

test('a window gets the lines before it, the start of its subject, and the chat that spells its names', () => {
  const filler = Array.from({ length: 40 }, (_, index) => said('Bob', `That is my point, and I repeat it: ${index}.`));
  const utterances = [
    said('Ann', 'First, lunch.'),
    said('Cy', 'It is spelt Kowalczyk', 'chat'),
    said('Cy', 'Greetings from Oslo', 'chat'),
    said('Ann', 'Next, the proposal to close the depot.'),
    ...filler,
    said('Ann', 'Kowalchick is against the proposal.'),
    said('Cy', 'Me too', 'chat'),
  ];
  const script = scriptOf({ utterances, outline: { topics: [{ first: 0 }, { first: 3 }] } } as unknown as Meeting);
  const own = script.lines.slice(-2);
  const background = backgroundOf(script, own, 2000);
  expect(background).toMatch(
    /Cy \(chat\): It is spelt Kowalczyk\n.*\n- Ann: Next, the proposal.*repeat it: 39\.\n\n$/s,
  );
  expect(background).not.toMatch(/lunch|Oslo|Me too/);
  expect(countTokens(background)).toBeLessThan(220);
  expect(showParts([own])).toBe('[1]\nAnn: Kowalchick is against the proposal.\nCy (chat): Me too');
});

describe('a whole meeting', () => {
  const wordsAsked = (calls) => Number(/in about (\d+) words/.exec(calls.at(-1).instructions)?.[1]);

  test('is summed up at a length that follows its own, with no two sections alike, in 1.4 times its tokens', async () => {
    const text = inventMeeting(3, 16_000);
    const [short, long] = await Promise.all(
      [inventMeeting(3, 4000), text].map(
        async (talk) => (await (await withModel({ '2026-03-10 Secret.txt': talk })).run()).calls,
      ),
    );
    expect([wordsAsked(short), wordsAsked(long)]).toEqual([250, 550]);
    for (const calls of [short, long]) {
      const sections = calls.at(-1).input.match(/(?<=^\d+\. notes ).*/gm);
      expect(new Set(sections).size).toBe(sections.length);
    }
    expect(long.filter(({ input }) => input.includes('Just before:')).length).toBeGreaterThan(0);
    expect(JSON.stringify(long.map(({ body }) => body))).not.toMatch(/Secret|2026-03-10/);
    expect(sum(long.map(({ promptTokens }) => promptTokens))).toBeLessThan(1.4 * countTokens(text));
  });

  test("keeps its summary's paragraphs, and has no topic for greetings", async () => {
    const files = { 'talk.txt': inventMeeting(4, 4000) };
    const plain = await withModel(files);
    await plain.run();
    const { topics } = plain.record();
    const flag = (notes) => notes?.map((note) => ({ ...note, smallTalk: note.headline === topics[0].title }));
    const misbehave = (_, good) => ({
      answer: { ...good, parts: flag(good.parts), sections: flag(good.sections), overview: 'One.\n\nTwo\nlines.' },
    });
    const { run, record, verify } = await withModel(files, { misbehave });
    await run();
    expect(record().topics).toEqual([{ ...topics[1], first: 0 }, ...topics.slice(2)]);
    expect(record().summary).toBe('One.\n\nTwo lines.');
    await verify();
  });
});
