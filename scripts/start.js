// `npm start` runs the examples; `npm start -- ARGS` runs any command, in the folder where it was typed.
import { join, relative } from 'node:path';
import './ready.js';

process.chdir(process.env.INIT_CWD ?? '.');
if (process.argv.length === 2)
  process.argv.push('run', relative('', join(import.meta.dirname, '../examples/meetings')) || '.');
await import('../bin/gistree.js');
