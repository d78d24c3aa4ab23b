import { SURE } from '@gistree/core';
import { describe, expect, test } from 'vitest';
import { f1Of } from '../../../bench/fit/measures.ts';
import { OFFICE_SETS, readOffice } from '../../../bench/fit/office.ts';
import { notesByEngine, tallyItems } from '../../../bench/fit/scores.ts';
import { itemsOf, meetingOf, notesOf } from './notes-of.ts';

const tasksOf = ({ actionItems }) => actionItems.map(({ text, assignee, due }) => [text, assignee, due]);
const textsOf = (items) => items.map(({ text }) => text);

describe('action items', () => {
  test.each([
    [
      ["Ben: Um, I'll, I'll send the revised budget to finance by Friday."],
      [['Send the revised budget to finance', 'Ben Ito', '2026-03-13']],
    ],
    [['Ana: Can you book the room?', 'Cem: Sure, by tomorrow.'], [['Book the room', 'Cem Kaya', '2026-03-11']]],
    [
      ['Ana: Someone needs to update the runbook.', 'Ana: Ben, can you take it?', 'Ben: Sure.'],
      [['Update the runbook', 'Ben Ito', null]],
    ],
    [
      ['Ana: Ben, could you write the summary?', "Ben: Sorry, I can't this week.", "Cem: I'll do it."],
      [['Write the summary', 'Cem Kaya', null]],
    ],
    [
      ["Ana: I'll book the hall today, and Cem will send the invites."],
      [
        ['Book the hall', 'Ana Reyes', '2026-03-10'],
        ['Send the invites', 'Cem Kaya', null],
      ],
    ],
    [['Ana: Ben, please send me the slides.', 'Ben: Will do.'], [['Send Ana Reyes the slides', 'Ben Ito', null]]],
    [["Ben: The contract is ready. I'll sign it on Thursday."], [['Sign the contract', 'Ben Ito', '2026-03-12']]],
    [["Ben: I'll be honest, the numbers look bad."], []],
    [['Ben: I sent the report last week.', "Cem: I said I'll check the logs, and I did."], []],
    [['Ana: Let me share my screen.', 'Ben: We could rewrite the importer.'], []],
    [['Ana: How many cakes can you make in a day?', 'Ben: Sure, about eight.'], []],
  ])('%j', async (lines, expected) => expect(tasksOf(await itemsOf(...lines))).toEqual(expected));

  test('a recap adds evidence, not items', async () => {
    const { actionItems } = await itemsOf(
      "Ben: I'll draft the press release.",
      'Cem: Nice.',
      'Ana: To recap, Ben will draft the press release by Friday.',
    );
    expect(actionItems).toMatchObject([{ due: '2026-03-13', evidence: [{ utterance: 3 }, { utterance: 5 }] }]);
  });
});

describe('decisions', () => {
  test.each([
    [['Ana: We decided not to renew the lease.'], ['We decided not to renew the lease.']],
    [['Ben: I suggest we move the launch to May.', 'Ana: Agreed.'], ['We will move the launch to May.']],
    [['Ben: I suggest we move the launch to May.', "Ana: No, that's too late."], []],
    [['Ben: We could move the launch to May.', 'Ana: Maybe.'], []],
    [["Ana: We haven't decided on the venue yet."], []],
    [['Ana: Last month we agreed to keep the free tier.'], []],
    [
      [
        "Ana: Let's go with Postgres.",
        'Ben: The client only allows MySQL.',
        "Ana: Scrap that, then. We're going with MySQL.",
      ],
      ["We're going with MySQL."],
    ],
    [
      [
        'Ana: We decided to hire a contractor.',
        'Ben: The budget was cut this morning.',
        'Ana: Then we decided not to hire a contractor.',
      ],
      ['We decided not to hire a contractor.'],
    ],
  ])('%j', async (lines, expected) => expect(textsOf((await itemsOf(...lines)).decisions)).toEqual(expected));

  test('say who and why', async () => {
    const { decisions } = await itemsOf("Ana: Let's go with the blue logo, because it prints better.");
    expect(decisions).toMatchObject([
      { text: 'We will go with the blue logo.', decidedBy: 'Ana Reyes', rationale: 'It prints better' },
    ]);
    expect(decisions[0].confidence).toBeGreaterThanOrEqual(SURE);
  });
});

describe('questions', () => {
  test('are paired with their answers, or left open', async () => {
    const { questions } = await itemsOf(
      'Ana: How much does the licence cost?',
      'Ben: Good question. About nine hundred a year.',
      'Cem: Who owns the domain name?',
      "Ben: I don't know.",
    );
    expect(questions.map(({ askedBy, answer }) => [askedBy, answer?.quote])).toEqual([
      ['Ana Reyes', 'About nine hundred a year.'],
      ['Cem Kaya', undefined],
    ]);
  });

  test('may be answered much later', async () => {
    const between = Array.from({ length: 12 }, (_, index) => `Ana: The report has ${index} charts.`);
    const { questions } = await itemsOf(
      'Cem: Who owns the domain name?',
      'Ben: No idea.',
      ...between,
      'Ben: I just checked, and marketing owns the domain name.',
    );
    expect(questions[0].answer.quote).toBe('I just checked, and marketing owns the domain name.');
  });

  test('do not include tags and sound checks', async () => {
    const { questions } = await itemsOf(
      "Ana: It's a big change, right?",
      'Ben: It takes time, you know?',
      'Cem: Okay? Can you hear me?',
    );
    expect(questions).toEqual([]);
  });
});

test('a suggestion that nobody takes up is an idea', async () => {
  const { ideas, questions } = await itemsOf('Ben: What if we offered a student discount?', 'Ana: Maybe later.');
  expect([textsOf(ideas), questions]).toEqual([['What if we offered a student discount?'], []]);
});

test('sentiment is the clear remarks', async () => {
  const { sentiment } = await notesOf(
    meetingOf(
      "Ana: Great. The demo was fantastic.\n\nBen: I'm worried about the cost. I'm not worried about the date.\n\nAna: The docs are not very good.",
    ),
  );
  expect(sentiment.map(({ quote, score }) => [quote, Math.sign(score)])).toEqual([
    ['The demo was fantastic.', 1],
    ["I'm worried about the cost.", -1],
    ['The docs are not very good.', -1],
  ]);
});

test('Bulgarian has items', async () => {
  const lines = [
    'Мария: Колко струва новият сървър?',
    'Иван: Около три хиляди лева.',
    'Мария: Решихме да купим сървъра, защото старият е бавен.',
    'Иван: Ще изпратя офертата до петък.',
    'Мария: Петър, можеш ли да провериш договора утре?',
    'Петър: Разбира се.',
    'Петър: Предлагам да отложим обучението за април.',
    'Иван: Съгласен съм.',
    'Мария: Бихме могли да наемем стажант през лятото. Много съм доволна от екипа.',
  ];
  const { findings, sentiment, summary } = await notesOf(meetingOf(lines.join('\n\n')));
  expect(tasksOf(findings)).toEqual([
    ['Да изпрати офертата', 'Иван', '2026-03-13'],
    ['Да провери договора', 'Петър', '2026-03-11'],
  ]);
  expect(findings.decisions).toMatchObject([
    { text: 'Решихме да купим сървъра.', rationale: 'Старият е бавен' },
    { text: 'Ще отложим обучението за април.' },
  ]);
  expect(findings.questions).toMatchObject([{ answer: { quote: 'Около три хиляди лева.' } }]);
  expect(textsOf(findings.ideas)).toEqual(['Бихме могли да наемем стажант през лятото.']);
  expect(sentiment).toMatchObject([{ quote: 'Много съм доволна от екипа.' }]);
  expect(summary).toMatch(/^Срещата беше за .*сървър/);
});

describe.each([...OFFICE_SETS, 'office-4'])('the meetings of %s', (set) => {
  const found = readOffice(set).map((meeting) => ({ meeting, findings: notesByEngine(meeting).found }));

  test.each(['actionItems', 'decisions'])('keep their F1 for %s', (kind) => {
    expect(f1Of(found.flatMap(({ meeting, findings }) => tallyItems(meeting, kind, findings[kind])))).toBeGreaterThan(
      0.88,
    );
  });

  test('keep their owners and due dates', () => {
    const pairs = found.flatMap(({ meeting, findings }) =>
      meeting.tasks.map((task) => ({
        task,
        items: findings.actionItems.filter(({ evidence }) =>
          evidence.some(({ utterance }) => utterance === task.utterance),
        ),
      })),
    );
    const right = pairs.filter(({ task, items }) =>
      items.some(({ assignee, due }) => assignee === task.owner && (!task.due || due === task.due)),
    );
    expect(right.length / pairs.length).toBeGreaterThan(0.75);
  });
});

test("one speaker's first name with another's surname is neither of them", async () => {
  const { actionItems } = await itemsOf('Cem: I hear that Ana Ito will send the contract by Friday.');
  expect(actionItems.map(({ assignee }) => assignee)).toEqual(['Ana Ito']);
});
