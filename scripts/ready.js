// Installs and builds, if either is needed. It prints to stderr only, and little unless something fails.
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
const env = {
  ...process.env,
  TURBO_TELEMETRY_DISABLED: '1',
  npm_config_global: 'false',
  npm_config_location: 'project',
};

function step(command) {
  const { status, stdout, stderr } = spawnSync(command, { cwd: root, env, shell: true, encoding: 'utf8' });
  if (status === 0) return;
  console.error(`${stdout}${stderr}\n"${command}" failed.`);
  process.exit(1);
}

const installed = join(root, 'node_modules/.package-lock.json');
const isCurrent =
  existsSync(join(root, 'node_modules/turbo')) &&
  existsSync(installed) &&
  statSync(installed).mtimeMs >= statSync(join(root, 'package-lock.json')).mtimeMs;
// As an install's own `prepare` step, the dependencies are already as npm wants them.
const isInstalling = process.env.npm_lifecycle_event === 'prepare' && existsSync(join(root, 'node_modules/turbo'));
if (!isCurrent && !isInstalling) {
  console.error('Installing dependencies…');
  // npm's own clone, for an install from git, is only built: it needs none of the root's tools for tests.
  const scope = process.env._PACOTE_NO_PREPARE_ ? '--workspaces' : '';
  step(`npm ci --ignore-scripts --include=dev --no-audit ${scope}`);
}
if (!existsSync(join(root, 'apps/cli/dist'))) console.error('Building…');
step('node node_modules/turbo/bin/turbo run build --output-logs=errors-only');
