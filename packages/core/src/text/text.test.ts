import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { get_encoding } from 'tiktoken';
import { expect, test } from 'vitest';
import { formatClock, formatDuration, formatLength, inTimeZone } from './dates.ts';
import { escapeMarkdown } from './markdown.ts';
import { countSentences, firstSentences, splitSentences } from './sentences.ts';
import { countTokens } from './tokens.ts';
import { clip, countWords, oneLine, slugOf, wordStarts } from './words.ts';

const textOf = (pieces: string[]) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 40, size: 'max' });

test('token counts are those of tiktoken', () => {
  const encoding = get_encoding('o200k_base');
  const pieces = [
    ..." \n\r\t/'sSdAaé1９.#\u0301\u00a0\u0085\ufeff日本ก🙂Жǅ",
    "'ll",
    "'RE",
    '<|endoftext|>',
    'word',
    '\ud800',
  ];
  const texts = fc.oneof(textOf(pieces), fc.string({ unit: 'grapheme' }));
  fc.assert(
    fc.property(texts, (text) => countTokens(text) === encoding.encode_ordinary(text).length),
    { seed: 1, numRuns: 5000 },
  );
  for (const long of [
    'Some words, 12 figures 🙂 and “quotes”. '.repeat(3000),
    `a b ${'日本語。'.repeat(9000)} and so on`,
  ])
    expect(countTokens(long)).toBe(encoding.encode_ordinary(long).length);
});

test('escaped text is that text to a Markdown parser, wherever it stands', () => {
  const pieces = [...'\\`*_[]()<>|~#+-=!&;:.1 a\n$/', '&amp;', '&#35;', '<script>', '1. ', '---', '```', '[^1]', '**'];
  const plainOf = (node) => {
    expect(['root', 'paragraph', 'heading', 'list', 'listItem', 'text']).toContain(node.type);
    return node.value ?? node.children.map(plainOf).join('');
  };
  fc.assert(
    fc.property(textOf(pieces), fc.constantFrom('', '## ', '- '), (text, before) => {
      const parsed = fromMarkdown(before + escapeMarkdown(text), {
        extensions: [gfm()],
        mdastExtensions: [gfmFromMarkdown()],
      });
      expect(plainOf(parsed)).toBe(oneLine(text));
    }),
    { seed: 2, numRuns: 1500 },
  );
});

test('words are runs of non-space characters, or dictionary words where there are no spaces', () => {
  expect(countWords(' one,\ttwo-three\r\n— ')).toBe(3);
  const japanese = '会場はもう予約しました。'.repeat(300);
  const segments = [...new Intl.Segmenter('en', { granularity: 'word' }).segment(japanese)];
  expect(countWords(japanese)).toBe(segments.filter(({ isWordLike }) => isWordLike).length);
});

test('every character parts words alike when they are counted and when they are found', () => {
  const texts = Array.from({ length: 0x3100 }, (_, code) => `a${String.fromCharCode(code)}b`);
  expect(texts.filter((text) => countWords(text) !== wordStarts(text).length)).toEqual([]);
});

test('a sentence does not end after an initial or an abbreviation, or before a lower-case letter', () => {
  const text = 'Dr. J. Ames spoke. Was it enough? she asked. No! That is all.';
  expect(countSentences(text)).toBe(4);
  expect(firstSentences(text, 2)).toBe('Dr. J. Ames spoke. Was it enough? she asked.');
  expect(splitSentences(text.repeat(400)).join('')).toBe(text.repeat(400));
});

test('clipping keeps whole characters, and slugs keep any script but no path', () => {
  expect(clip('🙂'.repeat(10), 6)).toBe('🙂🙂…');
  expect(slugOf("../../Иван's Q3 — 会議!", 'none')).toBe('иванs-q3-会議');
  expect(slugOf('???', 'none')).toBe('none');
  expect(Buffer.byteLength(slugOf('会'.repeat(500), 'none'))).toBe(120);
});

test('a time with a zone is shown in another, and one without is kept', () => {
  expect(inTimeZone('2024-07-01T22:30:00Z', 'Europe/Sofia')).toBe('2024-07-02T01:30:00+03:00');
  expect(inTimeZone('2024-01-01T01:00:00+01:00', 'America/St_Johns')).toBe('2023-12-31T20:30:00-03:30');
  expect(inTimeZone('2024-07-01T22:30:00', 'Europe/Sofia')).toBe('2024-07-01T22:30:00');
  expect([formatClock(247.9), formatClock(3751), formatDuration(5430)]).toEqual(['4:07', '1:02:31', '01:31']);
  expect([1260, 3600, 5430].map(formatLength)).toEqual(['21 min', '1 h', '1 h 31 min']);
});
