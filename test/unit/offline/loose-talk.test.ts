import { SURE } from '@gistree/core';
import { expect, test } from 'vitest';
import { fluencyOf } from '../../../packages/engines/src/offline/reading/fluency.ts';
import { readingOf } from '../../../packages/engines/src/offline/reading/reading.ts';
import { meetingOf, notesOf } from './notes-of.ts';

const times = (count, lineOf) => Array.from({ length: count }, (_, index) => lineOf(index));
const halting = times(
  60,
  (index) =>
    `${index % 2 ? 'Ana' : 'Ben'}: Um, the the ferry timetable is, uh, still too crowded on route ${index} in the summer.`,
);
const speeches = times(
  24,
  (index) =>
    `${index % 2 ? 'Ana' : 'Ben'}: ${`The harbour on route ${index} has served our towns well for a century, and the people know it. `.repeat(5)}`,
);

const amid = (talk, ...lines) => meetingOf([...talk, ...lines, ...talk.slice(0, 2)].join('\n\n'));
const sureOf = (items) => items.filter(({ confidence }) => confidence >= SURE).map(({ text }) => text);

test('a whole sentence is more fluent than one that starts again, breaks off or holds half a word', () => {
  const broken = [
    'We could put the we need a larger ramp for the lorries.',
    'We need a larger ramp for the',
    'We need a larger ramp for anybo on the pier.',
    'We have after lunch we have a larger ramp for the lorries.',
  ];
  const lines = ['We need a larger ramp for the lorries.', ...broken].map((line, index) => `Cem ${index}: ${line}`);
  const reading = readingOf(amid(halting, ...lines).utterances);
  const [whole, ...others] = reading.sentences
    .filter(({ speaker }) => speaker.startsWith('Cem'))
    .map((sentence) => fluencyOf(sentence, reading));
  expect(whole).toBeGreaterThan(0.9);
  expect(others.map((fluency) => fluency < 0.5)).toEqual(broken.map(() => true));
});

test('a task is clear only if it reads whole, and a stutter is mended', async () => {
  const { findings } = await notesOf(
    amid(
      halting,
      "Cem: I'll send the the we could the owners a by Friday.",
      'Ana: Fine, um, fine.',
      "Dee: I'll send the scher schedule to the pilots by Monday.",
    ),
  );
  expect(sureOf(findings.actionItems)).toEqual([expect.stringMatching(/Send the schedule to the pilots$/)]);
});

test.for(["I'll send the pilots a timetable I'll send the pilots a timetable by Monday.", "I'll send new by Monday."])(
  'a task that stops short or repeats itself is unsure: %s',
  async (line) => {
    const { actionItems } = (await notesOf(amid(halting, `Cem: ${line}`))).findings;
    expect([actionItems.length, sureOf(actionItems)]).toEqual([1, []]);
  },
);

test('in a group, a nod gives a task no owner, and a promise does', async () => {
  const { findings } = await notesOf(
    amid(
      halting,
      "Cem: You'll work on the ramp design by Friday. And you'll work on the ticket prices by Monday.",
      'Dee: Okay.',
      "Eli: I'll write the safety report for the pilots by Monday.",
    ),
  );
  expect(findings.actionItems.map(({ assignee }) => assignee)).toEqual([null, null, 'Eli']);
});

test('in a speech, neither a forecast about outsiders nor a point of order is a task', async () => {
  const { findings } = await notesOf(
    amid(
      speeches,
      'Cem: Norway will set up a fund with its neighbours by Friday.',
      'Dee: I will ask my colleague to repeat the question.',
      'Eli: I will send the committee the harbour report by Friday.',
    ),
  );
  expect(findings.actionItems.map(({ assignee }) => assignee)).toEqual(['Eli']);
});

test('only a question that stands alone is clearly left open', async () => {
  const { findings } = await notesOf(
    amid(
      halting,
      'Cem: What does that mean for the thing?',
      "Dee: I don't know.",
      'Cem: Who pays for the ramp on the island pier?',
      "Dee: I don't know.",
    ),
  );
  expect(sureOf(findings.questions.filter(({ answer }) => !answer))).toEqual([
    'Who pays for the ramp on the island pier?',
  ]);
});

test('"before we move on to" announces nothing, and goodbyes are called that', async () => {
  const meeting = amid(halting, 'Cem: Before we move on to catering, the ramp is rusty.', 'Dee: Groovy, cheers.');
  const { length } = meeting.utterances;
  meeting.outline.topics = [
    { first: 0, last: 59 },
    { first: 60, last: length - 4 },
    { first: length - 3, last: length - 1 },
  ];
  const [, aside, goodbye] = (await notesOf(meeting)).topics.map(({ headline }) => headline);
  expect(aside).not.toBe('Catering');
  expect(goodbye).toMatch(/^Closing\b/);
});

test.for(['the opening', "the pilot's"])('"%s" is not what a topic was about', async (words) => {
  const meeting = amid(halting, `Cem: Let's move on to ${words}.`, ...halting);
  meeting.outline.topics = [
    { first: 0, last: 59 },
    { first: 60, last: meeting.utterances.length - 1 },
  ];
  expect((await notesOf(meeting)).topics[1].headline).toMatch(/^(?!.*(?:opening|pilot's)).*(?:ferry|timetable)/i);
});
