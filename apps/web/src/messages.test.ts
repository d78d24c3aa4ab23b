import { expect, test } from 'vitest';
import { forReaders } from './messages.ts';

test.each([
  ['It was read as windows-1251. If letters look wrong, set --encoding.', 'It was read as windows-1251.'],
  ['it is over the limit of 9 words: split it, or raise --max-words', 'it is over the limit of 9 words: split it'],
  ['Indent each item, or number the levels and give --type.', 'Indent each item.'],
  ['It has no flex tier. Leave out --flex: not allowed', 'It has no flex tier: not allowed'],
  ['--max-cost needs a price', 'the setting “max cost” needs a price'],
  ['It is flat. If these are levels, say so with --type.', 'It is flat. If these are levels, say so under Type.'],
  ['Nobody is labelled "Al": `gistree people` lists the labels', 'Nobody is labelled "Al"'],
  ['q has over 500 characters', 'What you typed has over 500 characters'],
  ['a--b.txt: it is empty. Really.', 'a--b.txt: it is empty. Really.'],
])('%s', (message, shown) => expect(forReaders(message)).toBe(shown));
