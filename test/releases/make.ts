// Writes test/releases/<version>/: an archive and the public surface, as this build has them.
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { EXAMPLES, spawnGistree, writeFiles } from '../support/cli.ts';
import { startModel } from '../support/model.ts';
import { spawnServer } from '../support/service.ts';
import { surfaceIn } from '../support/surface.ts';
import { CURRENT } from './current.ts';

const release = join(import.meta.dirname, CURRENT);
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

// A second archive holds a meeting made of two files, and what people told it.
writeFiles(cwd, {
  'calls/Ops/2026-05-11/transcript.vtt':
    'WEBVTT\n\n00:00:01.000 --> 00:00:06.000\nInes Varga: I will send the rota to the drivers by Friday.\n\n00:00:08.000 --> 00:00:12.000\nPavel Okoro: We decided to buy the vans from Norvan.\n',
  'calls/Ops/2026-05-11/chat.txt': '00:00:09\tPO:\tThe quote is in the shared folder.\n',
  'calls/Ops/2026-05-18/transcript.txt': 'Ines Varga: Good morning.\nPavel Okoro: The vans arrive in June.\n',
});
const onSeries = (...words: string[]) => spawnGistree([...words, '--out', 'series', '--json'], { cwd }).ended;
await onSeries('run', 'calls');
await onSeries('mark', (await onSeries('actions')).json.items[0].key, 'done', '--note', 'Sent.', '--by', 'Ines');
await onSeries('people', 'merge', 'Pavel Okoro', 'PO', '--by', 'Ines');

for (const name of ['archive', 'sources', 'series', 'calls'])
  cpSync(join(cwd, name), join(release, name), { recursive: true });
mkdirSync(join(cwd, 'surface'));
writeFileSync(join(release, 'surface.json'), `${JSON.stringify(await surfaceIn(join(cwd, 'surface')), null, 1)}\n`);
rmSync(cwd, { recursive: true });
