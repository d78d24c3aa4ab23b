// Folders as they change from night to night, against a model of what the archive should then hold.
import { cpSync, existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { acceptJob, itemsOf } from '@gistree/pipeline/jobs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EXPORTS, remarks } from '../../packages/readers/src/testing/exports.ts';
import { scratch, writeFiles } from '../support/cli.ts';
import { carryOut } from '../support/jobs.ts';
import { open } from '../support/library.ts';

const NAMES = { talk: 'Roof.vtt', chat: 'Roof chat.txt', notes: 'Roof minutes.md', export: 'Roof.txt' };
const KINDS = ['talk', 'chat', 'notes'];

/** A file's sentences. A later version has more of them, and no two meetings or kinds share one. */
const linesOf = (meeting: number, kind: string, version: number) =>
  remarks(12 * ((kind === 'talk' ? 20 : 4) + version), meeting * 10 + KINDS.indexOf(kind));

const WRITERS = {
  talk: EXPORTS.vtt,
  chat: (lines) => lines.map(({ text }, minute) => `00:${10 + minute}:00\tAna Ruiz:\t${text}\n`).join(''),
  notes: (lines) => `# Minutes\n\n## Decisions\n\n${lines.map(({ text }) => `- ${text}\n`).join('')}`,
};

const kind = fc.constantFrom(...KINDS);
const change = fc.oneof(
  { weight: 4, arbitrary: fc.tuple(fc.constant('write'), kind) },
  { weight: 2, arbitrary: fc.tuple(fc.constant('expire'), kind) },
  { weight: 2, arbitrary: fc.tuple(fc.constant('back up'), kind) },
  fc.tuple(fc.constantFrom('move', 'export', 'next meeting', 'remove', 'force')),
  fc.tuple(fc.constant('expire and write'), kind, kind),
);

async function play(changes: string[][]) {
  const sources = scratch();
  const [archive, served] = [await open(), await open()];
  await served.prepare();
  let [meeting, moves, versions, isStrayed] = [0, 0, {}, false];
  const pathOf = (kind, folder = `live ${moves}`) => join(folder, '2026-03-02', NAMES[kind]);
  const has = (kind) => owners[kind] === meeting && existsSync(join(sources, pathOf(kind)));
  const expire = (kind) => rmSync(join(sources, pathOf(kind)), { force: true });
  /** By meeting: the newest sentences of each kind. */
  const wanted = new Map<number, Record<string, string[]>>();
  const removed = new Set<number>();
  const owners = {};

  function write(kind) {
    // A file that comes when nothing of its meeting is left beside it has nothing to be known by.
    if (wanted.has(meeting) && !has(kind) && !has('talk')) return;
    versions[kind] = (versions[kind] ?? 0) + 1;
    const lines = linesOf(meeting, kind, versions[kind]);
    writeFiles(sources, { [pathOf(kind)]: WRITERS[kind](lines) });
    owners[kind] = meeting;
    wanted.set(meeting, { ...wanted.get(meeting), [kind]: lines.map(({ text }) => text) });
  }
  const brief = (items) =>
    items
      .map(({ source, status, sessionId, partOf }) =>
        [source.slice(sources.length), status.replace('pending', 'completed'), sessionId, partOf].join(' '),
      )
      .sort();

  async function night(options = {}) {
    const planned = await archive.run(sources, { ...options, dryRun: true });
    const { items } = await archive.run(sources, options);
    expect(brief(planned.items), 'the dry run').toEqual(brief(items));
    const job = await carryOut(served, await acceptJob(served.store, { kind: 'meetings', source: sources, options }));
    const jobItems = [];
    for await (const item of itemsOf(served, job, 0)) jobItems.push(item);
    expect(brief(jobItems), 'the job').toEqual(brief(items));
    expect((await archive.run(sources)).counts, 'a rerun').toMatchObject({ completed: 0, failed: 0, pending: 0 });

    const records = await Promise.all((await archive.list()).items.map(({ sessionId }) => archive.meeting(sessionId)));
    const held = records.map(({ utterances }) =>
      utterances
        .map(({ text }) => text)
        .filter((text) => /^Then/.test(text))
        .sort(),
    );
    const expected = [...wanted]
      .filter(([one]) => !removed.has(one))
      .map(([, lines]) => Object.values(lines).flat().sort());
    expect(held.toSorted()).toEqual(expected.sort());
    return records.find((_, index) => held[index].includes(linesOf(meeting, 'talk', 0)[0].text))?.sessionId;
  }

  write('talk');
  let sessionId = await night();
  for (const [action, kind, other] of changes) {
    if (action === 'write') write(kind);
    if (action.startsWith('expire')) expire(kind);
    if (other) write(other);
    if (action === 'export' && has('talk'))
      writeFiles(sources, { [pathOf('export')]: EXPORTS.meet(linesOf(meeting, 'talk', versions.talk)) });
    if (action === 'back up' && has(kind))
      cpSync(join(sources, pathOf(kind)), join(sources, pathOf(kind, `backup ${meeting}`)));
    if (action === 'move') {
      // Nothing tells a leftover from a meeting's own file, in a place where it never lay beside its transcript.
      for (const one of KINDS) if (!has(one)) expire(one);
      isStrayed = !has('talk');
      renameSync(join(sources, `live ${moves}`), join(sources, `live ${++moves}`));
    }
    if (action === 'next meeting') {
      [meeting, versions] = [meeting + 1, {}];
      for (const one of ['export', ...(isStrayed ? KINDS : [])]) expire(one);
      write('talk');
    }
    if (action === 'remove' && sessionId) {
      for (const one of [archive, served]) await one.remove(sessionId);
      removed.add(meeting);
    }
    sessionId = await night(action === 'force' ? { force: true } : {});
  }
  expect((await archive.verify()).faults).toEqual([]);
}

const ONCE_WRONG = [
  'back up:talk, force',
  'write:chat, expire:chat, write:notes, back up:talk, write:talk',
  'write:notes, next meeting, write:chat, expire:talk, write:chat',
  'write:notes, expire:talk, move, write:notes',
  'write:notes, expire:talk, write:notes, next meeting',
  'write:notes, back up:talk, back up:notes, write:notes',
  'remove, write:chat, back up:chat',
  'write:chat, remove, write:chat, back up:chat',
  'remove, write:notes, expire and write:talk:notes',
];

test('whatever becomes of its files, a meeting stays one and whole, and a run, a dry run and a job agree', async () => {
  await fc.assert(fc.asyncProperty(fc.array(change, { minLength: 1, maxLength: 10, size: 'max' }), play), {
    seed: Number(process.env.PROPERTY_SEED ?? 1),
    examples: ONCE_WRONG.map((steps) => [steps.split(', ').map((step) => step.split(':'))]),
    numRuns: Number(process.env.PROPERTY_RUNS ?? 20),
  });
}, 3_600_000);
