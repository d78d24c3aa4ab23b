import { sha256, speakersOf } from '@gistree/core';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { FORMATS } from './names.ts';
import { EXPORTS, remarks } from './testing/exports.ts';
import { readAllAsync, readOne, readOneAsync, sample, sampleNames, transcriptsOf } from './testing/read.ts';

const expected = JSON.parse(sample('expected.json').toString());
const collapse = (text) => text.replace(/\s+/g, ' ');

test.for(sampleNames())('reads %s', async (name) => {
  const {
    speakers,
    firstStartSeconds,
    date,
    conversations = 1,
    mustContain,
    mustContainOnce,
    mustNotContain,
  } = expected[name];
  const transcripts = transcriptsOf(await readAllAsync(sample(name), name));
  const utterances = transcripts.flatMap((transcript) => transcript.utterances);
  const speech = collapse(utterances.map(({ text }) => text).join(' '));
  expect(transcripts).toHaveLength(conversations);
  expect(speakersOf(utterances)).toEqual(speakers.map((speaker) => collapse(speaker).replace(/^\w$/, 'Speaker $&')));
  expect(utterances[0].start).toBe(firstStartSeconds);
  expect(transcripts[0].date?.slice(0, 10) ?? null).toBe(date);
  for (const phrase of mustContain) expect(speech).toContain(collapse(phrase));
  for (const phrase of mustContainOnce) expect(speech.split(phrase)).toHaveLength(2);
  for (const junk of mustNotContain) expect(speech).not.toContain(junk);
});

test.for(Object.entries(EXPORTS))('keeps every word of a long %s export', async ([format, write]) => {
  const meeting = remarks(12_000);
  const { utterances, source, warnings } = await readOneAsync(write(meeting));
  expect([source.format, warnings]).toEqual([format, []]);
  expect(utterances.map(({ text }) => text)).toEqual(meeting.map(({ text }) => text));
});

test('--format can name what was detected, and overrides it', async () => {
  for (const name of sampleNames()) {
    const detected = await readAllAsync(sample(name), name);
    const { format } = transcriptsOf(detected)[0].source;
    expect(FORMATS).toContain(format);
    expect(await readAllAsync(sample(name), name, { format })).toEqual(detected);
  }
  const bytes = sample('whisper.json');
  expect(await readOneAsync(bytes, 'a/b.json', { format: 'text' })).toMatchObject({
    text: bytes.toString(),
    source: { name: 'b.json', format: 'text', sha256: sha256(bytes) },
  });
});

const withLineEnds = (end) => (text) => text.replace(/\r*\n/g, end);
const inPage = (page) => (text) =>
  iconv.decode(iconv.encode(text, page), page) === text ? iconv.encode(text, page) : text;

const SAVED_AS = {
  'UTF-8 with a BOM': (text) => `\ufeff${text}`,
  'UTF-16LE': (text) => iconv.encode(text, 'utf-16le', { addBOM: true }),
  'UTF-16BE': (text) => iconv.encode(text, 'utf-16be', { addBOM: true }),
  'UTF-16LE without a BOM': (text) => iconv.encode(text, 'utf-16le'),
  'UTF-16BE without a BOM': (text) => iconv.encode(text, 'utf-16be'),
  'windows-1252': inPage('windows-1252'),
  'Shift JIS': (text) => (/\p{sc=Hiragana}/u.test(text) ? inPage('shift_jis')(text) : text),
  LF: withLineEnds('\n'),
  CRLF: withLineEnds('\r\n'),
  CR: withLineEnds('\r'),
  'CR CR LF': withLineEnds('\r\r\n'),
  'mixed line ends': (text) => text.replace(/\r*\n/g, (_, index) => (index % 2 ? '\n' : '\r\n')),
  'blank rows around it': (text) => `\n\n${text}\n\n\n`,
  'a blank row after every row': withLineEnds('\n\n'),
  'no last line end': (text) => text.trimEnd(),
  'spaces at line ends': withLineEnds(' \n'),
};

const textSamples = sampleNames().filter((name) => !/\.(?:zip|docx)$/.test(name));
const textOf = (name) => iconv.decode(sample(name), name.includes('1251') ? 'windows-1251' : 'utf-8');
const gist = async (content, name) =>
  transcriptsOf(await readAllAsync(content, name)).map(({ title, date, source, utterances }) => ({
    ...{ title, date, format: source.format },
    utterances: utterances.map((utterance) => ({ ...utterance, text: collapse(utterance.text) })),
  }));

describe('a file gives the same result as the clean one', () => {
  test.for(Object.entries(SAVED_AS))('saved with %s', async ([, save]) => {
    for (const name of textSamples)
      expect(await gist(save(textOf(name)), name), name).toEqual(await gist(sample(name), name));
  });

  test.for([
    ['in upper case', (extension) => extension.toUpperCase()],
    ['of another format', () => '.txt'],
  ])('with an extension %s', async ([, change]) => {
    for (const name of sampleNames().filter((name) => !/youtube|^2024/.test(name))) {
      expect(await gist(sample(name), name.replace(/\.\w+$/, change)), name).toEqual(await gist(sample(name), name));
    }
  });

  test('with no-break spaces', async () => {
    for (const name of textSamples.filter((name) => !/\.jsonl?$/.test(name))) {
      expect(await gist(textOf(name).replaceAll(' ', '\u00a0'), name), name).toEqual(await gist(sample(name), name));
    }
  });

  test('with a title above its header', async () => {
    for (const name of textSamples.filter((name) => !/\.jsonl?$/.test(name))) {
      const [titled] = await gist(`Weekly notes\n\n${textOf(name)}`, name);
      const [{ format, date, utterances }] = await gist(sample(name), name);
      expect(titled, name).toMatchObject({ format, date, utterances });
    }
  });
});

test.for([
  ['windows-1252', 'Zoë: Ça coûte 5 € – “déjà” payé.\nRené: Très bien, à demain.'],
  ['windows-1252', 'Ana: It’s the café again.'],
  ['windows-1252', 'Jürgen: Größere Räume wären schön.'],
  ['windows-1251', 'Иван: Да, благодаря.\nМария: Утре ще проверя.'],
  ['windows-1250', 'Łukasz: Dzień dobry, proszę państwa, zaczynamy spotkanie. Będziemy mówić o tym, że się spóźnia.'],
  ['windows-1250', 'Jiří: Dobrý den, dnes budeme řešit střechu a také příští rozpočet, který ještě není hotový.'],
  ['windows-1253', 'Νίκος: Καλημέρα σε όλους, σήμερα θα μιλήσουμε για τον προϋπολογισμό και τη στέγη.'],
  ['windows-1254', 'Ayşe: Günaydın, bugün çatının onarımı için bir karar vermemiz gerektiğini düşünüyorum.'],
  ['gb18030', '王明：我们今天讨论一下这个项目的预算和时间安排。\n李华：好的，我没有问题。'],
])('recognises %s, and says that it guessed', ([page, text]) => {
  const transcript = readOne(iconv.encode(text, page));
  expect(transcript.text).toBe(text);
  expect(transcript.warnings).toEqual([expect.stringContaining('--encoding')]);
  for (const content of [iconv.encode(text, page), text]) {
    expect(readOne(content, 'a.txt', { encoding: page })).toMatchObject({ text, warnings: [] });
  }
});
