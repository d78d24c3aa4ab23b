import { expect, test } from 'vitest';
import { brief, failure, readOne } from '../testing/read.ts';

const CLEAN = ['Ana@1.5|Yes, we "can".', 'Bo@64|Good.'];
const read = (text, options) => readOne(text, 'a.csv', options);

test.for([
  ['commas', 'speaker,start,text\nAna,1.5,"Yes, we ""can""."\nBo,64,Good.'],
  ['semicolons and decimal commas', 'speaker;start;text\nAna;1,5;"Yes, we ""can""."\nBo;64;Good.'],
  ['quoted decimal commas', 'speaker,start,text\nAna,"1,5","Yes, we ""can""."\nBo,"64,0",Good.'],
  ['tabs', 'speaker\tstart\ttext\nAna\t1.5\tYes, we "can".\nBo\t64\tGood.'],
  ['the time last', 'Speaker\tText\tTime\nAna\tYes, we "can".\t0:01.5\nBo\tGood.\t1:04'],
  ['bars', '| Speaker | Time | Text |\n|---|---|---|\n| Ana | 0:01.5 | Yes, we "can". |\n| Bo | 1:04 | Good. |'],
  ['a sep= line', 'sep=;\nspeaker;start;text\nAna;1.5;Yes, we "can".\nBo;64;Good.'],
  [
    'another order and case',
    'TEXT, Start Time ,Speaker_Name,id\n"Yes, we ""can"".",00:00:01.500,Ana,1\nGood.,00:01:04,Bo,2',
  ],
  [
    'blank rows and a repeated header',
    '\n,,\nspeaker,start,text\n,,\nAna,1.5,"Yes, we ""can""."\n\nspeaker,start,text\nBo,64,Good.\n,,',
  ],
  ['a line break in a cell', 'speaker,start,text\nAna,1.5,"Yes,\nwe ""can""."\nBo,64,Good.'],
  ['backslashes before quotes', 'speaker,start,text\nAna,1.5,"Yes, we \\"can\\"."\nBo,64,"Good."'],
  ['a unit in the header', 'speaker,Start (ms),text\nAna,1500,"Yes, we ""can""."\nBo,64000,Good.'],
  ['German names', 'Sprecher;Zeit;Text\nAna;0:01,5;Yes, we "can".\nBo;1:04;Good.'],
  [
    'a row for each word',
    'start,end,speaker,word\n1.5,2,Ana,"Yes,"\n2,2.2,Ana,we\n2.2,3,Ana,"""can""."\n64,65,Bo,Good.',
  ],
])('reads a table with %s', ([, text]) => {
  const transcript = read(text);
  expect([brief(transcript), transcript.warnings]).toEqual([CLEAN, []]);
});

test('names a title above the header, and takes the date there', () => {
  const transcript = read(
    'Roof report,,\nDate,2 May 2024,\n,,\nspeaker,start,text\nAna,1.5,"Yes, we ""can""."\nBo,64,Good.',
  );
  expect([brief(transcript), transcript.date]).toEqual([CLEAN, '2024-05-02']);
  expect(transcript.warnings).toEqual([expect.stringMatching(/^Line 1: .*Roof report/)]);
});

test('says when it guesses the unit of time, and obeys --time-unit', () => {
  const text = 'start,speaker,text\n1500,Ana,Shall we start?\n4000,Bo,Yes.';
  expect(read(text)).toMatchObject({
    utterances: [{ start: 1.5 }, { start: 4 }],
    warnings: [expect.stringContaining('--time-unit')],
  });
  expect(read(text, { timeUnit: 's' })).toMatchObject({ utterances: [{ start: 1500 }, { start: 4000 }], warnings: [] });
  expect(read('start,text\n2,Shall we start?\n5,Yes.')).toMatchObject({
    utterances: [{ start: 2 }, { start: 5 }],
    warnings: [expect.stringContaining('seconds')],
  });
});

test('absolute times give the date', () => {
  const transcript = read('Timestamp,Author,Message\n2024-05-02 09:30:00,Ana,Hello.');
  expect([brief(transcript), transcript.date]).toEqual([['Ana|Hello.'], '2024-05-02T09:30:00']);
});

test('keeps the speech of damaged rows, and names their lines', () => {
  const transcript = read(
    'start,speaker,text\n0:01,Ana,"Open quote\n0:02,Bo,One, two\nstray words\nsoon,Ana,Late.\n0:05,Bo,"Fine."',
  );
  expect(brief(transcript)).toEqual(['Ana@1|"Open quote', 'Bo@2|One, two', '|stray words', 'Ana|Late.', 'Bo@5|Fine.']);
  expect(transcript.warnings.map((warning) => warning.slice(0, 6))).toEqual(['Line 2', 'Line 3', 'Line 4', 'Line 5']);
});

test('guesses the columns of a table without a header only if it has clocks', () => {
  const transcript = read('0:01.5,Ana,"Yes, we ""can""."\n1:04,Bo,Good.');
  expect([brief(transcript), transcript.warnings]).toEqual([CLEAN, [expect.stringContaining('column 3')]]);
  expect(failure('item,price\ntiles,40\nnails,3', 'budget.csv')).toMatch(/^unsupported_format: .*item,price/);
});
