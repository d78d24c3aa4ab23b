// npm runs this before it packs the project, and in its own clone when it installs from git.
import { lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

// A global install from git first links the global folder to this clone, which npm is about to delete. An empty
// folder in the link's place lets the packed files land where they belong.
if (process.env.npm_config_global === 'true' && process.env._PACOTE_NO_PREPARE_) {
  const modules = process.platform === 'win32' ? 'node_modules' : 'lib/node_modules';
  const home = join(process.env.npm_config_global_prefix ?? '', modules, 'gistree');
  const isLink = lstatSync(home, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink && realpathSync(home) === realpathSync(join(import.meta.dirname, '..'))) {
    unlinkSync(home);
    mkdirSync(home);
  }
}
await import('./ready.js');
