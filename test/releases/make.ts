// Writes test/releases/<format version>/: an archive and the public surface, as this build has them.
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FORMAT_VERSION } from '@gistree/core';
import { EXAMPLES, spawnGistree, writeFiles } from '../support/cli.ts';
import { startModel } from '../support/model.ts';
import { spawnServer } from '../support/service.ts';
import { surfaceIn } from '../support/surface.ts';

const release = join(import.meta.dirname, String(FORMAT_VERSION));
if (existsSync(release)) throw new Error(`${release} exists, and what was released is never rewritten`);
const cwd = join(tmpdir(), 'gistree-release');
rmSync(cwd, { recursive: true, force: true });
writeFiles(cwd, {
  'sources/2026-01-05 by a model.txt': 'Ann: The lease ends in June.\nBo: I will call the landlord by Friday.\n',
  'sources/2026-01-06 removed.txt': 'Cy: This meeting is removed.\n',
  'sources/empty.txt': '',
});
cpSync(join(EXAMPLES, 'library-board.md'), join(cwd, 'sources/library-board.md'));

const model = await startModel();
const gistree = (...words: string[]) => spawnGistree([...words, '--out', 'archive'], { cwd, env: model.env }).ended;
await gistree('run', 'sources/2026-01-05 by a model.txt', '--engine', 'openai');
await model.close();

const server = await spawnServer('archive', ['--source-root', 'sources'], { cwd });
await server.finish('/v1/jobs', { body: { source: 'sources' }, headers: { 'idempotency-key': 'first' } });
await server.call('/v1/meetings/2026-01-06-00-00-removed', { method: 'DELETE' });
await server.call('/v1/schedules/yearly', {
  method: 'PUT',
  body: { cron: '0 2 1 1 *', timezone: 'Europe/Sofia', source: 'sources' },
});
await server.call('/v1/dialogues', { body: { id: 'session_20260107_090000', question: 'Where do we keep events?' } });
const entries = [
  { role: 'Architect', content: 'I propose that we keep events in Postgres.' },
  { role: 'Critic', content: 'I agree. **No Further Dissent**' },
];
await server.finish('/v1/dialogues/session_20260107_090000/rounds', { body: { round: 1, entries } });
for (const yes of [true, false])
  await server.finish('/v1/hierarchies', { body: { content: '- Choir\n  - Altos\n  - Tenors\n', yes } });
await server.kill('SIGTERM');

for (const name of ['archive', 'sources']) cpSync(join(cwd, name), join(release, name), { recursive: true });
mkdirSync(join(cwd, 'surface'));
writeFileSync(join(release, 'surface.json'), `${JSON.stringify(await surfaceIn(join(cwd, 'surface')), null, 1)}\n`);
rmSync(cwd, { recursive: true });
