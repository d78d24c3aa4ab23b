import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SURE, speakersOf } from '@gistree/core';
import { withWrittenItems } from '@gistree/engines/written';
import { expect, test } from 'vitest';
import { readOne } from '../../packages/readers/src/testing/read.ts';
import { scratch } from '../support/cli.ts';
import { CASES, open, setUp } from '../support/library.ts';
import { withModel } from '../support/model-runs.ts';

async function meetingsOf(folder) {
  const out = scratch();
  const archive = await open(out);
  const { items } = await archive.run(join(CASES, folder));
  expect((await archive.verify()).faults).toEqual([]);
  return Promise.all(
    items.map(async ({ sessionId }) => ({
      ...(await archive.meeting(sessionId)),
      archive,
      file: (path) => readFileSync(join(out, `packets/${sessionId}-transcript-output`, path), 'utf8'),
    })),
  );
}

const BOTH = ['Ines Varga', 'Pavel Okoro'];
const tasksOf = ({ actionItems }) =>
  actionItems.map(({ assignee, text, due }) => [assignee, text, due].filter(Boolean).join(' | '));
const textsOf = (items) => items.map(({ text }) => text);

test('a heading is the title, and no speaker', async () => {
  const [{ title, utterances }] = await meetingsOf('title-as-speaker');
  expect(title).toMatch(/^Harbour Board Call/);
  expect(speakersOf(utterances)).toEqual(BOTH);
});

test('a stated weekday settles a disagreement between the name and the text', async () => {
  const [{ date, warnings }] = await meetingsOf('date-conflict');
  expect(date).toBe('2026-01-21');
  expect(warnings).toEqual([expect.stringMatching(/2025-01-21.*2026-01-21.*Wednesday/)]);
  expect(readOne('Date: Tuesday, January 21, 2025\n\nAna: Hi.\nBo: Hello.', '2026-01-21.md').date).toBe('2025-01-21');
});

test('a log is dated by its bulk', () => {
  const lines = ['04-27T16:55', '05-04T16:00', '05-04T16:01', '05-04T16:02'].map(
    (time) => `[2026-${time}:00Z]\t<ana>\tso it goes`,
  );
  expect(readOne(lines.join('\n'), 'irc.log').date).toBe('2026-05-04T16:00:00Z');
});

test('headings are topics, a conclusion is a decision, and "No consensus" is left open', async () => {
  const [{ topics, decisions, questions, utterances, file }] = await meetingsOf('written-conclusions');
  expect(topics.map(({ title }) => title)).toEqual(['Larger platform numerals for stage 2', 'Night lighting']);
  expect(speakersOf(utterances)).toEqual(BOTH);
  const quote = 'Stage 2, with numerals of forty centimetres';
  expect(decisions).toMatchObject([{ origin: 'written', text: `${topics[0].title}: ${quote}` }]);
  expect(decisions[0].evidence[0].quote).toBe(quote);
  expect(textsOf(questions)).toEqual(['Night lighting: No consensus; returns in June']);
  expect(file('01-summary.md')).toMatch(/## Decided\n\n.*forty centimetres[\s\S]*## Left open\n\n.*No consensus/);
});

test('notes above a transcript give their tasks, are shown as notes, and are no talk', async () => {
  const meetings = await meetingsOf('notes-above-transcript');
  expect(meetings).toHaveLength(2);
  for (const meeting of meetings) {
    const { utterances, file, archive, sessionId } = meeting;
    expect(tasksOf(meeting)).toEqual([
      'Pavel Okoro | Order a new gasket for the pump.',
      'Ines Varga | Publish the watering rota.',
    ]);
    expect(speakersOf(utterances)).toEqual(BOTH);
    const shares = [...file('02-speakers/speakers.md').matchAll(/talk:\*\* (\d+)%/g)].map(([, share]) => Number(share));
    expect([shares.length, shares[0] + shares[1]]).toEqual([2, 100]);
    expect(file('09-transcript/transcript.md')).toMatch(/in 3 turns\. Written as notes[\s\S]*\*\*Notes:\*\*\n\n- /);
    expect(file('04-entities/action-items.md')).toContain('**Written:** “Publish the watering rota.” — [notes]');
    expect(await archive.reader.exportPage(sessionId)).toContain('<b>Notes:</b>');
  }
  expect(
    textsOf(meetings[1].utterances).filter((text) => /^Bed \d+ was|thanked the volunteers/.test(text)),
  ).toHaveLength(11);
  const { items } = await meetings[0].archive.items();
  expect(items[0]).toMatchObject({ channel: 'notes', origin: 'written' });
});

test("what a scribe types for someone is that person's", async () => {
  const [{ actionItems }] = await meetingsOf('scribe-attribution');
  expect(actionItems).toMatchObject([{ assignee: 'Pavel Okoro', due: '2026-05-08' }]);
  expect(actionItems[0].evidence.map(({ quote }) => quote)).toEqual(["I will send the printer's quote by Friday"]);
});

const TALK = '# Transcript\n\nInes Varga: Hello, I think we can start.\n\nPavel Okoro: Yes, so do I.\n';
const NO_FINDINGS = { actionItems: [], decisions: [], questions: [], ideas: [] };

/** `findings` stand for any engine's. */
function written(text, findings = NO_FINDINGS) {
  const transcript = readOne(text, 'a.md');
  const topics = [{ first: 0, last: transcript.utterances.length - 1 }];
  return withWrittenItems({ findings, warnings: [] }, transcript, topics, '2026-05-04').findings;
}

test.for([
  ['- Pavel to order a gasket by Friday', 'Pavel Okoro | Order a gasket by Friday | 2026-05-08'],
  ['1. **Ines & Pavel:** Paint the shed', 'Ines Varga and Pavel Okoro | Paint the shed'],
  ['- [ ] [Ines Varga] Paint the shed', 'Ines Varga | Paint the shed'],
  ['- Paint the shed (Ines).', 'Ines Varga | Paint the shed'],
  ['- Paint the shed @odile', 'odile | Paint the shed'],
  ['- Paint the shed (green)', 'Paint the shed (green)'],
  ['Odile Marsh will paint the shed.', 'Odile Marsh | Paint the shed.'],
  ['- The garden team to paint the shed', 'The garden team | Paint the shed'],
  ['- Continue to paint the shed', 'Continue to paint the shed'],
  ['- Roofing: patch the shed', 'Roofing: patch the shed'],
  ['- Roofing: Ines will patch the shed', 'Ines Varga | Roofing: patch the shed'],
  ['### Ines\n- Paint the shed\n  - in green', 'Ines Varga | Paint the shed (in green)'],
  ['Ines Varga:\n- Paint the shed', 'Ines Varga | Paint the shed'],
  [
    '| # | Action | Owner | Due |\n|---|---|---|---|\n| 1 | Paint the shed | Ines | 12 May |',
    'Ines Varga | Paint the shed | 2026-05-12',
  ],
  ['- None', undefined],
  ['No action items were recorded.', undefined],
])('reads the written task %j', ([lines, expected]) => {
  expect(tasksOf(written(`# Garden\n\n## Action items\n\n${lines}\n\n${TALK}`))).toEqual(expected ? [expected] : []);
});

test.for([
  ['Approved', 'decisions'],
  ['Agreed to defer the vote', 'decisions'],
  ['Consensus for a green shed; no consensus on the roof', 'decisions'],
  ['The launch is postponed to June', 'decisions'],
  ['We did not reach consensus', 'questions'],
  ['Consensus was not reached', 'questions'],
  ['Discussion deferred to June', 'questions'],
  ['Pavel will ask the council', 'actionItems'],
  ['The meeting ended with thanks', undefined],
  ['None.', undefined],
])('the conclusion %j is among the %s', ([line, kind]) => {
  const findings = written(`# Garden\n\n## Conclusion\n\n- ${line}\n\n${TALK}`);
  expect(Object.keys(findings).filter((name) => findings[name].length)).toEqual(kind ? [kind] : []);
});

test('labelled lines count anywhere, but not a spoken "Agreed:" or the actions of another meeting', () => {
  const log = written(
    '<ines> RESOLUTION: postpone the fair\n<ines> ACTION: pavel to tell the school\n<pavel> #agreed keep the date\n',
  );
  expect([textsOf(log.decisions), tasksOf(log)]).toEqual([
    ['Postpone the fair', 'Keep the date'],
    ['pavel | Tell the school'],
  ]);
  const talk = written(
    `## Actions from the last meeting\n\n- Paint the shed\n\n${TALK}\nInes Varga: Agreed: it is cold.\n\nRESOLVED: Buy a stove.\n`,
  );
  expect([textsOf(talk.decisions), tasksOf(talk)]).toEqual([['Buy a stove.'], []]);
});

test("Gemini's tab gives its next steps and decisions", () => {
  const tab =
    '# 📝 Notes\n\n### Summary\n\nThey will talk.\n\n### Decisions\n\n#### Aligned\n\n* Seeds go in the cellar.\n\n#### Needs further discussion\n\n* Who pays the rent.\n\n### Suggested next steps\n\n- [ ] Leif Okonkwo will dry the jars.\n\n';
  const findings = written(
    `${tab}# 📖 Transcript\n\n### 00:00:04\n\n**Leif Okonkwo:** It is dry.\n**Mirela:** Good.\n`,
  );
  expect(tasksOf(findings)).toEqual(['Leif Okonkwo | Dry the jars.']);
  expect([textsOf(findings.decisions), textsOf(findings.questions)]).toEqual([
    ['Seeds go in the cellar.'],
    ['Who pays the rent.'],
  ]);
});

test("an engine's repeats are folded into the written item, and its other items stay", () => {
  const found = (text, utterance, assignee, due = null) => ({
    text,
    confidence: SURE,
    evidence: [{ utterance, quote: 'I' }],
    assignee,
    due,
  });
  const actionItems = [
    found('Get a seal', 0, null),
    found('Order the gasket', 2, 'Pavel Okoro', 'soon'),
    found('Order the gasket', 1, 'Ines Varga'),
    found('Fit the gasket to the pump', 2, 'Pavel Okoro'),
  ];
  const merged = written(`## Action items\n\n- Pavel to order a gasket for the pump\n\n${TALK}`, {
    ...NO_FINDINGS,
    actionItems,
  });
  expect(tasksOf(merged)).toEqual([
    'Pavel Okoro | Order a gasket for the pump | soon',
    'Ines Varga | Order the gasket',
    'Pavel Okoro | Fit the gasket to the pump',
  ]);
  expect(merged.actionItems[0]).toMatchObject({ origin: 'written', evidence: [{ utterance: 0 }, { utterance: 2 }] });
});

test('the summary has room for a long written list, also in a language that the engine does not know', async () => {
  const lines = Array.from(
    { length: 35 },
    (_, index) => `- Das Beet ${index + 100} wird vor dem Winter mit Stroh abgedeckt`,
  );
  const { run, read, expectSound } = await setUp({
    '2026-05-04.md': `# Garten\n\n## Beschlüsse\n\n${lines.join('\n')}\n`,
  });
  const [{ sessionId, warnings }] = (await run()).items;
  expect(read(`packets/${sessionId}-transcript-output/01-summary.md`).match(/in writing; \[DEC/g)).toHaveLength(35);
  expect(warnings).toEqual([expect.stringContaining('Only the items that were written down')]);
  await expectSound();
});

test('written items are there under the model engine too', async () => {
  const { run, record, verify } = await withModel({
    'a.md': `## Action items\n\n- Pavel will order a gasket.\n\n${TALK}`,
  });
  await run();
  expect(record()).toMatchObject({ engine: 'openai', actionItems: [{ origin: 'written', assignee: 'Pavel Okoro' }] });
  await verify();
});

test("a meeting's separate chat and minutes are shown as such, and give written items", async () => {
  const cues = ['Ines Varga: Shall we start?', 'Pavel Okoro: Yes, the pump leaks.'];
  const { run, read, archive, expectSound } = await setUp({
    '2026-05-04/transcript.vtt': `WEBVTT\n\n${cues.map((cue, index) => `00:0${index}:00.000 --> 00:0${index}:30.000\n${cue}\n\n`).join('')}`,
    '2026-05-04/chat.txt': '00:00:40\tOdile Marsh:\tACTION: Odile to lend a pump\n00:09:00\tInes Varga:\tBye\n',
    '2026-05-04/minutes.md': '# Minutes\n\n## Decisions\n\n- The pump is replaced in June\n',
  });
  const { sessionId } = (await run()).items.find(({ status }) => status === 'completed');
  const record = await archive.meeting(sessionId);
  expect([textsOf(record.decisions), tasksOf(record)]).toEqual([
    ['The pump is replaced in June'],
    ['Odile Marsh | Lend a pump'],
  ]);
  const file = (path) => read(`packets/${sessionId}-transcript-output/${path}`);
  expect(file('09-transcript/transcript.md')).toContain('0:40 **Odile Marsh (chat):**');
  expect(file('02-speakers/speakers.md')).toMatch(
    /2 speakers[\s\S]*## Only in the chat\n\n- \*\*Odile Marsh:\*\* 1 message/,
  );
  expect(file('00-index.md')).toContain('**Duration:** 00:02');
  await expectSound();
});

test('formal minutes give the outcomes inside their paragraphs, to the attendees who are meant', () => {
  const findings = written(
    'Hall minutes\n\nPresent: Mark Bell (Chair), Pavel Okoro\n\nThe report was read. RESOLVED: to mend the roof. Action: PO to sign.\n\n' +
      'It was resolved that the fair be held.\n\nACTION ITEMS\nMark to book the band\nAll volunteers to bring a cake\n',
  );
  expect(textsOf(findings.decisions)).toEqual(['To mend the roof.', 'That the fair be held.']);
  expect(tasksOf(findings)).toEqual([
    'Pavel Okoro | Sign.',
    'Mark Bell | Book the band',
    'All volunteers | Bring a cake',
  ]);
});
