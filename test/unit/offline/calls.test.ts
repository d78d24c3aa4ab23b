import { SURE } from '@gistree/core';
import { offlineEngine } from '@gistree/engines/offline';
import { describe, expect, test } from 'vitest';
import { readingOf } from '../../../packages/engines/src/offline/reading/reading.ts';
import { meetingOf, notesOf } from './notes-of.ts';

/** As a captioner writes it: a cue for each breath. */
function callOf(...cues) {
  const clock = (second) => new Date(second * 1000).toISOString().slice(11, 23);
  const blocks = cues.map((cue, index) => `${index + 1}\n${clock(index * 5)} --> ${clock(index * 5 + 4)}\n${cue}`);
  return meetingOf(`WEBVTT\n\n${blocks.join('\n\n')}\n`, { name: 'call.vtt' });
}

const CHATTER = Array.from({ length: 14 }, (_, index) => [
  `${index % 2 ? 'Ines Varga' : 'Pavel Okoro'}: The vans on route ${index + 20} were, slow because of the.`,
  `${index % 2 ? 'Ines Varga' : 'Pavel Okoro'}: Roadworks near the, old depot.`,
]).flat();
const busy = (...cues) => callOf(...CHATTER, ...cues, ...CHATTER.slice(0, 2));
const clear = (items) => items.filter(({ confidence }) => confidence >= SURE);

test('the chatter of these tests is read as loose talk, and two lines alone are not', () => {
  expect([busy(), callOf(...CHATTER.slice(0, 2))].map(({ utterances }) => readingOf(utterances).isLoose)).toEqual([
    true,
    false,
  ]);
});

describe.each([
  ['a short meeting', callOf],
  ['a busy call', busy],
])('in %s', (_, within) => {
  const findingsOf = async (...cues) => (await notesOf(within(...cues))).findings;

  test.for([
    [
      'Ines Varga: Next month we need to make a decision about the supplier,',
      'Ines Varga: Whether or not we go with Norvan, and we could also pick a colour on that call.',
    ],
    ['Ines Varga: The depot roof leaks again.', "Pavel Okoro: So we're not making decisions on the slate today."],
    ["Ines Varga: We haven't decided to go with Norvan for the vans."],
    ["Ines Varga: Okay, we'll decide on the van supplier next week."],
  ])('what is left undecided is no decision: %s', async (cues) => {
    expect((await findingsOf(...cues)).decisions).toEqual([]);
  });

  test.for([
    ['Ines Varga: If the second quote is lower.', "Ines Varga: Then we'll go with Norvan for the vans."],
    ['Ines Varga: So are we going with Norvan for the vans?'],
    ['Ines Varga: Last week we decided to go with Norvan for the vans.'],
    ["Ines Varga: Okay, we'll go with Norvan for the vans, unless the second quote is lower."],
  ])('what is conditional, asked or reported is no clear decision: %s', async (cues) => {
    expect(clear((await findingsOf(...cues)).decisions)).toEqual([]);
  });

  test('what is settled is a clear decision', async () => {
    const { decisions } = await findingsOf(
      'Ines Varga: Any objections to the Norvan quote?',
      "Ines Varga: Okay, no objections, so we'll go with the Norvan quote for the vans.",
    );
    expect(clear(decisions)).toMatchObject([
      { text: expect.stringContaining('go with the Norvan quote for the vans') },
    ]);
  });

  test.for([
    'I will note that the Norvan quote is still changing.',
    'The dashboard has the new figures. I will post the link in the chat.',
    "I'll drop the spreadsheet into the chat.",
    "I'll hand over to Ines.",
    'Let me share my screen.',
    "I'll stop the recording now.",
    "I'll create the breakout rooms.",
  ])('a chore of the call is no task: %s', async (line) => {
    expect((await findingsOf(`Pavel Okoro: ${line}`, 'Ines Varga: Thanks.')).actionItems).toEqual([]);
  });

  test('a promise that a captioner broke is one task, with its owner and its date', async () => {
    const { actionItems } = await findingsOf(
      "Pavel Okoro: I'll send the.",
      'Pavel Okoro: Norvan quote to finance by Friday.',
    );
    expect(clear(actionItems)).toMatchObject([
      { text: expect.stringMatching(/Send the Norvan quote to finance$/), assignee: 'Pavel Okoro', due: '2026-03-13' },
    ]);
  });

  test("the chair's patter is no open question", async () => {
    const { questions } = await findingsOf('Ines Varga: Any other comments on the vans?', 'Ines Varga: Anyone else?');
    expect(questions.filter(({ answer, confidence }) => !answer || confidence >= SURE)).toEqual([]);
  });
});

test('an item is named for the identifier in hand, and so is its topic', async () => {
  const meeting = busy(
    'Ines Varga: The next item on the agenda is RFC-4417.',
    'Pavel Okoro: RFC-4417 moves the night shift to the new depot.',
    'Ines Varga: The drivers have read 4417, and they like it.',
    "Pavel Okoro: I'll update the draft after the call.",
  );
  const { length } = meeting.utterances;
  meeting.outline.topics = [
    { first: 0, last: CHATTER.length - 1 },
    { first: CHATTER.length, last: length - 1 },
  ];
  const { findings, topics } = await notesOf(meeting);
  expect(findings.actionItems).toMatchObject([
    { text: expect.stringMatching(/RFC-4417\b.*update the draft after the call\.$/i) },
  ]);
  expect(topics[1].headline).toMatch(/^RFC-4417/);
});

test.for([
  ['We ordered the van, battery for the depot.', 'We ordered the van battery for the depot.'],
  ['On Monday, we will also, order tyres.', 'On Monday, we will also order tyres.'],
  ['We asked the garage To fit the tyres.', 'We asked the garage to fit the tyres.'],
  ['We ordered the van, tyres and a ramp.', 'We ordered the van, tyres and a ramp.'],
  ['The quote is in the folder, Pavel.', 'The quote is in the folder, Pavel.'],
])("a captioner's pauses are mended, and lists and addresses are kept: %s", ([said, shown]) => {
  expect(readingOf(busy(`Ines Varga: ${said}`).utterances).sentences.map(({ text }) => text)).toContain(shown);
});

test.for([
  "I'll put a note on top of your note today.",
  "I'll look at the Norvan quote after the call, and then I cannot order the vans.",
])('a task that says too little, or denies itself, is unsure: %s', async (line) => {
  expect(clear((await notesOf(busy(`Pavel Okoro: ${line}`))).findings.actionItems)).toEqual([]);
});

test.for([
  ['Let me go over the minutes.', 0],
  ['Nobody objects.', 1],
])('what a call opens with is no clear decision if it is a recap: %s', async ([lead, count]) => {
  const opening = [`Ines Varga: ${lead}`, 'Ines Varga: Okay, we decided to buy the Norvan vans for the depot.'];
  const { findings } = await notesOf(callOf(...opening, ...CHATTER));
  expect(clear(findings.decisions)).toHaveLength(count);
});

test('a request to the whole room has no owner, whoever says yes', async () => {
  const { findings } = await notesOf(
    busy('Ines Varga: Please review the Norvan quote by Friday.', 'Pavel Okoro: Yes, the vans are late again.'),
  );
  expect(findings.actionItems).toMatchObject([{ assignee: null }]);
});

test('an English promise is found in a German meeting', async () => {
  const german = 'Anna: Der Haushalt ist zu knapp für das neue Lager, und wir müssen ihn noch einmal prüfen.\n\n';
  const { findings } = await notesOf(
    meetingOf(`${german.repeat(6)}Ben: I will send the budget to the board by Friday.`),
  );
  expect(findings.actionItems).toMatchObject([{ text: 'Send the budget to the board', assignee: 'Ben' }]);
});

test('invented sign-offs and web addresses stay out of the notes', async () => {
  const address = 'Ines Varga: The rules are at https://example.org/depot-rules, with the key x7Kq2Lm9Pa4Zt8Rb.';
  const notes = await notesOf(callOf(address, address, 'Ines Varga: Thanks for watching, and please subscribe!'));
  expect(JSON.stringify(notes)).not.toMatch(/watching/);
  expect(notes.nodes[''].headline).not.toMatch(/https|x7Kq/i);
});

test("a summary goes by people's own headings, and chat does not speak for a topic that has talk", async () => {
  const meeting = busy('Ines Varga: The Norvan quote covers twelve electric vans for the northern depot.');
  const place = CHATTER.length;
  const utterances = meeting.utterances.with(place + 1, {
    ...meeting.utterances[place + 1],
    text: 'The canteen serves Norvan pancakes with 12 kinds of syrup on Tuesday.',
    channel: 'chat',
  });
  const topics = [
    { first: 0, last: place - 1, title: 'Delays' },
    { first: place, last: utterances.length - 1, title: 'New vans' },
  ];
  const { summary } = await offlineEngine.combine(
    { ...meeting, utterances, outline: { ...meeting.outline, topics } },
    [],
  );
  expect(summary).toMatch(
    /^The meeting was about “Delays” and “New vans”\.\n\nDelays: .*\n\nNew vans: The Norvan quote/,
  );
  expect(summary).not.toContain('pancakes');
});
