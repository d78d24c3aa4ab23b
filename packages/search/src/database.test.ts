import { mkdirSync, mkdtempSync, rmdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SearchIndex } from './search-index.ts';

test("a connection's first search waits for another process's lock", async () => {
  const folder = mkdtempSync(join(tmpdir(), 'gistree-'));
  const file = join(folder, 'index.sqlite');
  const index = new SearchIndex(file);
  onTestFinished(() => {
    index.close();
    rmSync(folder, { recursive: true });
  });
  await index.stamps();
  index.close();
  await index.stamps();
  mkdirSync(`${file}.lock`);
  const searching = index.search({ q: 'van', limit: 5, offset: 0 });
  rmdirSync(`${file}.lock`);
  expect((await searching).items).toEqual([]);
});
