import { countWords, speakersOf } from '@gistree/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { docx } from '../testing/exports.ts';
import { brief, readAll, readOne, readOneAsync, transcriptsOf } from '../testing/read.ts';

const dialogue = (style) =>
  [style('Ana Ruiz', '00:05', 'Shall we start?'), style('Bo', '01:10', 'Yes: now.')].join('\n\n');

test.for([
  'NAME: TEXT',
  '**NAME:** TEXT',
  '**NAME**: TEXT',
  '__NAME:__ TEXT',
  '*NAME:* TEXT',
  '[NAME]: TEXT',
  '- **NAME:** TEXT',
  '- NAME: TEXT',
  '> NAME: TEXT',
  'NAME:\nTEXT',
  '[NAME] TEXT',
  'NAME : TEXT',
  'NAME：TEXT',
  'NAME:\tTEXT',
  'NAME:TEXT',
  '**NAME**\nTEXT',
  '### NAME:\nTEXT',
])('reads labels written as %j', (style) => {
  const text = dialogue((name, _, speech) => style.replace('NAME', name).replace('TEXT', speech));
  const transcript = readOne(`${text}\n\n${text}`);
  expect(brief(transcript).slice(2)).toEqual(['Ana Ruiz|Shall we start?', 'Bo|Yes: now.']);
  expect(transcript.text.slice(transcript.offsets[2])).toBe(text);
});

test.for([
  '[00:TIME] NAME: TEXT',
  '[TIME] **NAME:** TEXT',
  '(TIME) NAME: TEXT',
  'TIME NAME: TEXT',
  '00:TIME - NAME: TEXT',
  '00:TIME  NAME  TEXT',
  '00:TIME\tNAME\tTEXT',
  '**NAME (TIME):** TEXT',
  'NAME (TIME): TEXT',
  'NAME [00:TIME]: TEXT',
  '**NAME** (TIME): TEXT',
  '**NAME** [TIME]\nTEXT',
  'NAME (TIME):\nTEXT',
  'NAME (TIME)\nTEXT',
  'NAME: [TIME] TEXT',
  'NAME: TIME\nTEXT',
  'NAME - TIME\nTEXT',
  'NAME TIME\nTEXT',
  'TIME - NAME\n  TEXT',
  'NAME, 00:TIME: TEXT',
  '[TIME] NAME\nTEXT',
  'TIME\nNAME: TEXT',
  '**[TIME] NAME:** TEXT',
  '**[TIME]** **NAME:** TEXT',
  '[TIME - 02:00] NAME: TEXT',
  '[00:TIME,0] NAME: TEXT',
  '[TIME] [NAME]: TEXT',
])('reads times written as %j', (style) => {
  const text = dialogue((name, time, speech) =>
    style.replace('NAME', name).replace('TIME', time).replace('TEXT', speech),
  );
  expect(brief(readOne(text))).toEqual(['Ana Ruiz@5|Shall we start?', 'Bo@70|Yes: now.']);
});

test.for([
  ['a header', 'Role: Buyer\nCompany Size: 50\nRegion: North\nAgenda: roof\n\nAna: Hello.\nBo: Hi.', ['Ana', 'Bo']],
  [
    'a recurring field',
    'Presenter: Ana Ruiz\nSlide contents: plans\nAna: Look.\nPresenter: Bo Ek\nBo: Next.\n'.repeat(11),
    ['Ana', 'Bo'],
  ],
  ['a role that speaks', 'Presenter: Welcome, all.\nAna: Thanks.\nPresenter: Let us begin.', ['Presenter', 'Ana']],
  ['roles that say little', 'Host: Hello\nGuest: Hi', ['Host', 'Guest']],
  ['one who speaks once', `${'Ana: Yes.\nBo: No.\n'.repeat(30)}Olu: Maybe.`, ['Ana', 'Bo', 'Olu']],
  ['a short first turn', 'Date: 2024-01-02\n\nOlu: Good morning\nAna: Hello.\nBo: Hi.', ['Olu', 'Ana', 'Bo']],
  ['initials and capitals', 'ABC: Yes.\nJOHN SMITH: No.\nQ: Why?\nA: Because.', ['ABC', 'JOHN SMITH', 'Q', 'A']],
  ['lower case', 'ana: hi\nbo ek: hello\npriya_n: hey', ['ana', 'bo ek', 'priya_n']],
  [
    'surnames that are also words',
    'Tim Cook: Yes.\nMary Kay Place: No.\nJi-woo So: Maybe.\nTim Cook: Well.',
    ['Tim Cook', 'Mary Kay Place', 'Ji-woo So'],
  ],
  [
    'clauses and links',
    'Ana: Yes.\nThe plan is this: wait.\nTwo things: a, b.\nhttp://a.example/b\nBo: No.\nAna: At 10:30.',
    ['Ana', 'Bo'],
  ],
  ['prose', 'We met at noon.\n\nNote: it rained.\n\nNobody minded.\n\nWarning: wet floor.', []],
  ['a timetable', 'Welcome   10:00\nRoof  10:15\n\nAna: Hello.\nBo: Hi.\nAna: Well.', ['Ana', 'Bo']],
  ['a term and a list', 'Ana: Look.\nPython: a language.\nIngredients:\nflour\nBo: Fine.\nAna: Good.', ['Ana', 'Bo']],
  ['code', 'Ana: Try this.\n```\nName: x\nName: y\n```\nBo: Thanks.', ['Ana', 'Bo']],
  [
    'nested brackets',
    'The Chair (Hon. A. Bell (North, Lib.)): Order.\nMs. Ek (South): Thanks.',
    ['The Chair (Hon. A. Bell (North, Lib.))', 'Ms. Ek (South)'],
  ],
  [
    'other scripts',
    '田中：おはようございます。\n注意：静かに。\nМария Иванова: Добър ден.\nأحمد: مرحبا',
    ['田中', 'Мария Иванова', 'أحمد'],
  ],
])('finds the speakers among %s', ([, text, speakers]) => {
  expect(speakersOf(readOne(text).utterances)).toEqual(speakers);
});

test('joins wrapped lines, keeps later paragraphs with their speaker, and lets stage notes stand alone', () => {
  const text =
    '# Roof\n\nAna: The tiles are\nlate again.\n\nSo we wait.\n\n[MUSIC]\n\n## Money\n\nBo: It costs \\$5 * 3.';
  const transcript = readOne(text);
  expect(brief(transcript)).toEqual([
    'Ana|The tiles are late again.',
    'Ana|So we wait.',
    '|[MUSIC]',
    'Bo|It costs $5 * 3.',
  ]);
  expect(transcript.text.slice(transcript.offsets[3])).toMatch(/^## Money/);
});

test('a line that gives a role is not speech, even where that role speaks', () => {
  const text = 'Interviewer: Sam Lee\n\nInterviewer: Why?\nPat: Habit.\nPresenter: Bo Ek\nInterviewer: Thanks.';
  expect(brief(readOne(text))).toEqual(['Interviewer|Why?', 'Pat|Habit.', 'Interviewer|Thanks.']);
});

test('a time of day is no place in a recording', () => {
  expect(brief(readOne('[14:02:07] Ana: Hello.\n[14:02:09] Bo: Hi.'))).toEqual(['Ana|Hello.', 'Bo|Hi.']);
  expect(brief(readOne('[9:02 AM] Ana: Hello.\n[9:03 AM] Bo: Hi.'))).toEqual(['Ana|Hello.', 'Bo|Hi.']);
});

test('cuts a long turn at sentences, and shares out its time', () => {
  const { utterances } = readOne(`[00:00 - 05:00] Ana: ${'Then Dr. Ek went to see the old roof again. '.repeat(45)}`);
  expect(utterances.map(({ text }) => countWords(text))).toEqual([150, 150, 150]);
  expect(utterances.map(({ start, end }) => [Math.round(start), Math.round(end)])).toEqual([
    [0, 100],
    [100, 200],
    [200, 300],
  ]);
});

test.for([
  ['without punctuation', 'word '.repeat(5000)],
  ['in Japanese', '来月の展示会について話しましょう。'.repeat(300)],
  ['in Thai', 'วันนี้เราจะคุยเรื่องงบประมาณ'.repeat(300)],
])('cuts a long turn %s without losing a letter', ([, speech]) => {
  const { utterances } = readOne(`Ana: ${speech}`);
  expect(utterances.length).toBeGreaterThan(8);
  expect(
    utterances
      .map(({ text }) => text)
      .join('')
      .replaceAll(' ', ''),
  ).toBe(speech.replaceAll(' ', ''));
});

test('the text of a plain file is the file', () => {
  const part = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom('\r\n', '\n\n', 'Ana: ', '# ', '**', '  ', 'so '.repeat(120)),
  );
  const property = fc.property(fc.array(part), (parts) => {
    const text = `Ana: hello ${parts.join('')}`;
    expect(transcriptsOf(readAll(`\ufeff${text}`, 'a.txt', { format: 'text' }))[0].text).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a Word file in no layout is laid out as turns, and its header is named', async () => {
  const transcript = await readOneAsync(
    docx(['Date: 2 May 2024', 'Location: Room 4', 'Ana: Hello.', 'More.', 'Bo: Hi.']),
    'Roof.docx',
  );
  expect(transcript).toMatchObject({
    title: 'Roof',
    date: '2024-05-02',
    text: 'Ana: Hello. More.\n\nBo: Hi.',
    source: { format: 'docx' },
  });
  expect(transcript.warnings).toEqual([expect.stringContaining('Room 4')]);
});
