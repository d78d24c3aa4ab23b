import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from '@gistree/core';
import { KEYS } from '@gistree/pipeline';
import { expect, test } from 'vitest';
import { splitIndex } from '../../packages/pipeline/src/archive/catalogue-pages.ts';
import { writeFiles } from '../support/cli.ts';
import { setUp } from '../support/library.ts';

test('AGENTS.md is written with the index if it is missing, and left as its owner edits it', async () => {
  const { run, read, out, sources, expectSound } = await setUp({ '2024-01-02 a.txt': 'Ann: The roof leaks.' });
  await run();
  expect([read('index.md').includes('(AGENTS.md)'), countTokens(read('AGENTS.md')) < 500]).toEqual([true, true]);
  rmSync(join(out, 'AGENTS.md'));
  await run({ force: true });
  expect(read('AGENTS.md')).toContain('gistree ask');
  writeFiles(out, { 'AGENTS.md': 'Mine.' });
  writeFiles(sources, { '2024-01-03 b.txt': 'Bo: The van is late.' });
  await run();
  expect(read('AGENTS.md')).toBe('Mine.');
  await expectSound();
});

test('the index of ten years and a thousand series is small, and leads to every period', () => {
  const periods = Array.from({ length: 120 }, (_, index) => {
    const period = new Date(Date.UTC(2030, -index)).toISOString().slice(0, 7);
    const series = Object.fromEntries(Array.from({ length: 10 }, (_, own) => [`Team ${index * 9 + own}`, 80]));
    return [period, { meetings: 800, tokens: 64_000, series }] as const;
  });
  const index = splitIndex(periods, []);
  expect(countTokens(index)).toBeLessThan(3000);
  expect(periods.filter(([period]) => !index.includes(`(catalogue/${period}.md)`))).toEqual([]);
  expect(index).toContain(
    `- [Team 9](${KEYS.seriesPage('Team 9')}): 160 meetings, [2029-12](catalogue/2029-12.md) to [2030-01](catalogue/2030-01.md)`,
  );
  expect(index).toContain('- [1,051 more](series/_all.md)');
});
