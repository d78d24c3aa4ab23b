// The built library, as other people's programs use it.
import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { transform } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { inventFolder } from '../../bench/meetings.ts';
import { ROOT, scratch } from '../support/cli.ts';
import { startModel } from '../support/model.ts';
import { minio } from '../support/shared.ts';

/** Runs a program that depends on gistree, with no variable of ours or AWS's. It must end by itself, and well. */
async function runProgram(source: string, cwd = scratch()) {
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/gistree'));
  symlinkSync(join(ROOT, 'examples'), join(cwd, 'examples'));
  const { code } = await transform(source, { loader: 'ts' });
  const env = { XDG_CACHE_HOME: scratch(), AWS_EC2_METADATA_DISABLED: 'true' };
  const running = promisify(execFile)(process.execPath, ['--input-type=module', '--eval', code], { cwd, env });
  onTestFinished(() => void running.child.kill('SIGKILL'));
  const { stdout, stderr } = await running;
  return { stdout, stderr };
}

async function standIn() {
  const model = await startModel();
  onTestFinished(() => model.close());
  return model;
}

test('the examples of the manual run', async () => {
  const { env } = await standIn();
  const page = readFileSync(join(ROOT, 'docs/library.md'), 'utf8')
    .replace(/(?<=endpoint: ')[^']+/g, minio.env.AWS_ENDPOINT_URL)
    .replace(/(?<=baseUrl: ')[^']+/g, env.OPENAI_BASE_URL);
  const results = await Promise.all(Array.from(page.matchAll(/^```ts\n(.*?)^```/gms), ([, code]) => runProgram(code)));
  expect(results[0].stdout).toMatch(/^4\n2026-03-10-09-30-quarterly-planning .*tip/is);
  expect(results.map(({ stderr }) => stderr).join('')).toBe('');
});

test('two archives work at once on threads, with their own credentials; nothing is printed, and the process ends', async () => {
  const model = await standIn();
  const cwd = scratch();
  // Large enough for threads.
  inventFolder(join(cwd, 'long'), 2, 40_000);
  const {
    AWS_ENDPOINT_URL: endpoint,
    AWS_ACCESS_KEY_ID: accessKeyId,
    AWS_SECRET_ACCESS_KEY: secretAccessKey,
  } = minio.env;
  const settings = {
    s3: { endpoint, credentials: { accessKeyId, secretAccessKey } },
    model: { baseUrl: model.env.OPENAI_BASE_URL, apiKey: model.env.OPENAI_API_KEY },
  };
  const program = `
    import { writeFileSync } from 'node:fs';
    import { cachedDataVersionTag } from 'node:v8';
    const flags = cachedDataVersionTag();
    const { openArchive } = await import('gistree');
    const folder = await openArchive('archive', { threads: 1 });
    const bucket = await openArchive('${minio.newLocation()}', ${JSON.stringify(settings)});
    await Promise.all([folder.run('long'), bucket.run(['examples/meetings/library-board.md', 'examples/hierarchies/company.csv'], { engine: 'openai' })]);
    const look = async (archive) => ({
      meetings: (await archive.list()).total,
      knowsLibrary: (await archive.search('riverside')).items.length > 0,
      faults: (await archive.verify()).faults,
    });
    const first = await look(folder);
    await folder.close();
    const second = await look(bucket);
    await bucket.close();
    writeFileSync('seen.json', JSON.stringify({ first, second, hasSetFlags: flags !== cachedDataVersionTag() }));`;
  expect(await runProgram(program, cwd)).toEqual({ stdout: '', stderr: '' });
  expect(JSON.parse(readFileSync(join(cwd, 'seen.json'), 'utf8'))).toEqual({
    first: { meetings: 2, knowsLibrary: false, faults: [] },
    second: { meetings: 1, knowsLibrary: true, faults: [] },
    hasSetFlags: false,
  });
  expect(model.calls).not.toEqual([]);
});

test('a misspelt filter is refused', async () => {
  const program = `
    const archive = await (await import('gistree')).openArchive('archive');
    await archive.items({ ownr: 'tom' }).catch(({ code, message }) => console.log(code, message));
    await archive.close();`;
  expect((await runProgram(program)).stdout).toMatch(/^usage .*ownr/);
});
