// Files of kinds that other transcript tools have been reported to misread.
import { countWords } from '@gistree/core';
import { expect, test } from 'vitest';
import { docx } from './testing/exports.ts';
import { brief, readOne, readOneAsync } from './testing/read.ts';

const timing = (index) => `00:00:0${index + 1}.000 --> 00:00:0${index + 1}.900`;
const vtt = (...texts) => `WEBVTT\n\n${texts.map((text, index) => `${timing(index)}\n${text}\n\n`).join('')}`;
const withIds = (...cues) => cues.map(([id, text], index) => `${id}\n${timing(index)}\n${text}\n\n`).join('');
const spoken = (text) => brief(readOne(text)).map((line) => line.replace(/@\d+/, ''));

test.for([
  ['an entity', vtt('&rlm;נועה ברק: כן.', 'עמית רז: לא.', 'נועה ברק: טוב.')],
  ['voice tags', vtt('<v \u202bנועה ברק\u202c>כן.', '<v עמית רז>לא.', '<v נועה ברק>טוב.')],
  ['every line', vtt('נועה ברק: כן.', 'עמית רז: לא.', 'נועה ברק\u200f: טוב.').replace(/^(?=.)/gm, '\u200f')],
  ['plain text', '\u200f[00:01] נועה ברק: כן.\n[00:02] עמית רז: לא.\n[00:03] \u2067נועה ברק\u2069: טוב.'],
  ['a table', 'speaker,text\n\u200fנועה ברק,כן.\nעמית רז,לא.\nנועה ברק,טוב.'],
])('a direction mark in %s makes no second person', ([, text]) => {
  expect(spoken(text)).toEqual(['נועה ברק|כן.', 'עמית רז|לא.', 'נועה ברק|טוב.']);
});

test.for([
  'María de los Ángeles de la Fuente y Ortega',
  'João Pedro das Neves dos Santos e Silva de Almeida',
  'Abdul Rahman bin Abdullah bin Mohammed al Nuaimi Junior',
])('%s is a speaker, even of one cue', (name) => {
  expect(spoken(vtt('Ana: Hi.', `${name}: Hello.`, 'Ana: So.'))).toEqual(['Ana|Hi.', `${name}|Hello.`, 'Ana|So.']);
});

test('where every cue has a label, one that comes back is a speaker whatever its shape', () => {
  const name = 'Bo is on the train with no camera';
  expect(spoken(vtt('Ana: Hi.', `${name}: Hello.`, 'Ana: So.', `${name}: Yes.`))[3]).toBe(`${name}|Yes.`);
});

test.for([
  ['ODA:\nI will stay.\nMaybe.', ['ODA|I will stay. Maybe.']],
  ['ODA:\nand I will stay.', ['ODA|and I will stay.']],
  ['- <i>Oda:</i>\nI will stay.', ['Oda|I will stay.']],
  ['Note:\nWe stay.', ['PELL|Note: We stay.']],
])('reads the label alone on its line in %j', ([cue, expected]) => {
  expect(spoken(vtt('IRA: Hot?', 'PELL: Not yet.', cue, 'IRA: Thanks.')).slice(2, -1)).toEqual(expected);
});

test.for([
  '9:15 Review: glaze.',
  '10:30: Lunch.',
  'At 9:15 Review: glaze.',
  '9am Standup: all.',
  '9.15 Review: Glaze.',
])('%j is speech', (text) => {
  const { utterances } = readOne(vtt('Ira Voss: When?', text, 'Room 2.14: Fine.'));
  expect([utterances[1].text, utterances[2].speaker]).toEqual([text, 'Room 2.14']);
});

test('cue ids that come back are speakers, and others are not', () => {
  const named = withIds(['Ira Voss', 'One.'], ['Pell', 'Two.'], ['Ira Voss', 'Three.']);
  for (const header of ['WEBVTT\n\n', ''])
    expect(spoken(header + named)).toEqual(['Ira Voss|One.', 'Pell|Two.', 'Ira Voss|Three.']);
  const read = (...cues) => spoken(`WEBVTT\n\n${withIds(...cues)}`);
  expect(read(['SPEAKER_00', 'One.'], ['SPEAKER_01', 'Two.'])).toEqual(['SPEAKER_00|One.', 'SPEAKER_01|Two.']);
  expect(read(['intro', 'One.'], ['outro', 'Two.'])).toEqual(['|One.', '|Two.']);
  expect(read(['cue', 'One.'], ['cue', 'Two.'])).toEqual(['|One.', '|Two.']);
  expect(read(['a', 'Ana: One.'], ['b', 'Bo: Two.'], ['a', 'Bo: So.'])).toEqual(['Ana|One.', 'Bo|Two.', 'Bo|So.']);
});

test.for([
  ['<ruby>東京<rt>とうきょう</rt></ruby>です', ['|東京です']],
  ['<ruby>東<rp>(</rp><rt.small><b>とう</b><rp>)</rp>京<rt>きょう</ruby>です', ['|東京です']],
  ['<v Ana>Yes.</v> Who is there?', ['Ana|Yes.', '|Who is there?']],
  ['<v Ana>Yes</v>.\n<v Bo>No.</v>\n[door] <v Ana>Oh.', ['Ana|Yes.', 'Bo|No.', '|[door]', 'Ana|Oh.']],
])('reads the markup %j', ([cue, expected]) => {
  expect(spoken(vtt(cue))).toEqual(expected);
});

test.for([
  ['Line 6', vtt('One.', 'Two.').replace('00:00:02.900', '00:00:01.500')],
  ['Line 3', 'start,end,text\n0:01,0:02,One.\n0:02,0:01,Two.'],
  ['Entry 2', '{"segments": [{"start": 1, "end": 2, "text": "One."}, {"start": 2, "end": 1, "text": "Two."}]}'],
])('an end before its start is named as %s', ([place, text]) => {
  const { utterances, warnings } = readOne(text);
  expect(utterances[1]).toMatchObject({ start: 2, end: null, text: 'Two.' });
  expect(warnings).toEqual([expect.stringMatching(`^${place}: it ends before it starts`)]);
});

const PANE = `Ira Voss
0 minutes 3 seconds0:03
Ira Voss 0 minutes 3 seconds
It takes 5 minutes
Pell Ander
0 minutes 9 seconds0:09
Pell Ander 0 minutes 9 seconds
Call him.
Pell Ander 1 hour 1 minute
OK
Ira Voss
1 hour 2 minutes 3 seconds1:02:03
Ira Voss 1 hour 2 minutes 3 seconds
Fine.`;

test.for([
  ['as it is', PANE],
  ['with initials', PANE.replace(/^(\w)\w+ (\w)\w+$/gm, '$1$2\n$&')],
  ['with the clock on its own line', PANE.replace(/seconds(?=\d)/g, 'seconds\n')],
  ['with its markers', `Ira Voss started transcription\n\n${PANE}\n\nIra Voss stopped transcription`],
  ['without the lines of turns', PANE.replace(/^.*\n.*:\d\d\n/gm, '')],
  [
    'in German',
    PANE.replace(/minutes(?= )/g, 'Minuten')
      .replaceAll('seconds', 'Sekunden')
      .replaceAll('hour', 'Stunde'),
  ],
])("reads a copy of Teams' pane %s", ([, text]) => {
  expect(brief(readOne(text))).toEqual([
    ...['Ira Voss@3|It takes 5 minutes', 'Pell Ander@9|Call him.', 'Pell Ander@3660|OK', 'Ira Voss@3723|Fine.'],
  ]);
});

test("Teams' own words in another language are no part of the title", async () => {
  const name = 'Ofenplan-20260714_100012-Besprechungsaufzeichnung';
  const file = docx([
    name,
    '14. Juli 2026, 08:00AM',
    '12 Min. 3 Sek.',
    'Voss, Ira Transkription gestartet',
    '\nVoss, Ira   0:03\nKalt.',
  ]);
  for (const path of [`${name}.docx`, 'a.docx'])
    expect(await readOneAsync(file, path)).toMatchObject({ title: 'Ofenplan', text: 'Voss, Ira: Kalt.', warnings: [] });
});

test("Slack's forwarded messages and a bot's attachments are kept, and previews of links are not", () => {
  const textWith = (attachment) =>
    readOne(
      JSON.stringify([
        { type: 'message', username: 'Ira', ts: '1773738000.1', text: 'Look', attachments: [attachment] },
      ]),
    ).text;
  expect(textWith({ is_share: true, from_url: 'x', author_name: 'Oda', text: 'Rent\nis up' })).toBe(
    'Ira: Look\n> Oda: Rent\n> is up',
  );
  expect(textWith({ title: 'Build', fields: [{ title: 'State', value: 'failed' }] })).toBe(
    'Ira: Look\nBuild\nState: failed',
  );
  expect(textWith({ from_url: 'https://example.org', text: 'A page' })).toBe('Ira: Look');
});

test("Python's NaN and Infinity are no numbers, and stay as they are in speech", () => {
  const json = '{"segments": [{"start": 1, "end": NaN, "text": "A \\"NaN\\", NaN.", "p": [-Infinity, Infinity]}]}';
  expect(readOne(json).utterances).toEqual([{ speaker: null, start: 1, end: null, text: 'A "NaN", NaN.' }]);
});

test.for([101, 150, 200, 450])('%i links, which become two words each, still fit their utterances', (count) => {
  const { utterances } = readOne(`Ana: ${'[a](https://example.org) '.repeat(count)}\nBo: Fine.`);
  const words = utterances.slice(0, -1).map(({ text }) => countWords(text));
  expect(Math.max(...words)).toBeLessThanOrEqual(200);
  expect(words.reduce((total, one) => total + one)).toBe(count * 2);
});

test('a heading stands once above a message that is cut into several utterances', () => {
  const lines = ['Topic: The culvert', 'It leaks at the north end. '.repeat(90), 'Noted.'];
  const { text, utterances } = readOne(
    lines.map((line) => `[2026-05-04T16:00:00Z]\t<ana>\t${line}`).join('\n'),
    'irc.log',
  );
  expect([utterances.length > 3, text.match(/The culvert/g).length]).toEqual([true, 1]);
});
