// Bundles the command into dist/, so that the installed package needs no dependency of its own.
import { copyFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';

const folderOf = (name) => dirname(createRequire(import.meta.url).resolve(name));

const banner = `
import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
const __dirname = import.meta.dirname;
const __filename = import.meta.filename;`;

rmSync('dist', { recursive: true, force: true });
const common = { bundle: true, platform: 'node', target: 'node20', metafile: true, logLevel: 'warning' };
const { metafile } = await build({
  ...common,
  // Piscina starts its threads from a worker.js beside itself.
  entryPoints: {
    main: 'src/main.ts',
    library: 'src/library/index.ts',
    thread: 'src/thread.ts',
    worker: join(folderOf('piscina'), 'worker.js'),
  },
  outdir: 'dist',
  format: 'esm',
  splitting: true,
  mainFields: ['module', 'main'],
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 200,
  banner: { js: banner },
  define: { 'globalThis.BUNDLED_TIKTOKEN': '"./tiktoken.cjs"' },
  external: ['@napi-rs/nice', 'pg', 'redis', '@valkey/valkey-glide'],
});

// tiktoken is required only when it is first needed, which no bundler follows: it gets a file of its own.
const tiktoken = await build({
  ...common,
  entryPoints: [join(folderOf('tiktoken'), 'tiktoken.cjs')],
  outfile: 'dist/tiktoken.cjs',
});
copyFileSync(join(folderOf('tiktoken'), 'tiktoken_bg.wasm'), 'dist/tiktoken_bg.wasm');

for (const name of ['pglite.wasm', 'pglite.data', 'initdb.wasm'])
  copyFileSync(join(folderOf('@electric-sql/pglite'), name), `dist/${name}`);
copyFileSync(join(folderOf('node-sqlite3-wasm'), 'node-sqlite3-wasm.wasm'), 'dist/node-sqlite3-wasm.wasm');
copyFileSync('../../packages/queue/dist/queue-seed.tar.gz', 'dist/queue-seed.tar.gz');
cpSync(join(folderOf('@bull-board/ui/package.json'), 'dist'), 'dist/board/dist', { recursive: true });
// It brings its own LICENSES.md, for the libraries and fonts in it.
cpSync('../web/dist', 'dist/viewer', { recursive: true });

function licenceOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((entry) => /^(?:licen[cs]e|copyright)/i.test(entry));
  return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`;
}

const inputs = [
  ...Object.keys({ ...metafile.inputs, ...tiktoken.metafile.inputs }),
  folderOf('@bull-board/ui/package.json'),
];
const bundled = new Set(inputs.flatMap((path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
writeFileSync(
  'dist/LICENSES.txt',
  [...bundled]
    .sort()
    .map(licenceOf)
    .join(`\n${'-'.repeat(80)}\n`),
);
