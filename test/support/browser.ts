import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type Browser, chromium } from 'playwright-core';

/** The headless shell is the same engine without windows, and takes half the work. */
const NAMES = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
];
const PLACES = [
  '/usr/bin/chromium',
  '/opt/google/chrome/chrome',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];
/** The browser talks to nothing but the page that a test opens. */
const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-default-apps',
  '--disable-domain-reliability',
  '--disable-sync',
  '--no-first-run',
  '--no-pings',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
];
/** This list replaces Playwright's. The address bar's own pages would cost a second of CPU for each window. */
const UNWANTED_FEATURES = [
  ...['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'AimEnabled', 'SpareRendererForSitePerProcess', 'PaintHolding'],
  ...['RenderDocument', 'BackForwardCache', 'ProactivelySwapBrowsingInstance'],
  ...[
    'HttpsUpgrades',
    'LensOverlay',
    'MediaRouter',
    'NetworkTimeServiceQuerying',
    'OptimizationHints',
    'PreconnectToSearch',
  ],
];
/** With no graphics card and no stranger's page, these processes would only cost time. */
const LEAN = ['--disable-gpu', '--in-process-gpu', '--disable-site-isolation-trials', '--process-per-site'];
const INSTALL_MILLISECONDS = 280_000;
const LOCK = join(tmpdir(), `gistree-browser-${process.getuid?.() ?? 'user'}.lock`);

const isRoot = process.getuid?.() === 0;

function find(): string | undefined {
  const { CHROME_PATH, PATH = '' } = process.env;
  if (CHROME_PATH && !existsSync(CHROME_PATH)) throw new Error(`CHROME_PATH names ${CHROME_PATH}, which is not there`);
  const onPath = NAMES.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)));
  return CHROME_PATH || [...onPath, ...PLACES, chromium.executablePath()].find((path) => existsSync(path));
}

function install(): void {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  const run = (command: string, ...words: string[]) =>
    execFileSync(command, words, { env, stdio: 'pipe', timeout: INSTALL_MILLISECONDS, maxBuffer: 2 ** 26 });
  if (isRoot && existsSync('/etc/debian_version')) {
    const patiently = ['-o', 'DPkg::Lock::Timeout=120'];
    run('apt-get', ...patiently, 'update');
    const packages = ['chromium-headless-shell', 'fonts-liberation', 'fonts-dejavu-core'];
    run('apt-get', ...patiently, 'install', '--yes', '--no-install-recommends', ...packages);
  } else {
    const playwright = dirname(createRequire(import.meta.url).resolve('playwright-core/package.json'));
    run(process.execPath, join(playwright, 'cli.js'), 'install', '--no-shell', 'chromium');
  }
}

/** Whether this process now holds the lock. One that is older than any install belongs to a dead process. */
function takeLock(): boolean {
  try {
    mkdirSync(LOCK);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    const since = statSync(LOCK, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - since > INSTALL_MILLISECONDS) rmSync(LOCK, { recursive: true, force: true });
    return false;
  }
}

/** A Chromium's path. Even the search holds the lock, so that nobody starts a browser that is half installed. */
export async function chromiumPath(): Promise<string> {
  while (!takeLock()) await setTimeout(200);
  try {
    if (!find()) install();
    const path = find();
    if (path) return path;
    throw new Error('The installer ended well, but left no browser');
  } catch (cause) {
    const advice = 'These tests need Chromium or Chrome. Install one (apt-get install chromium), or set CHROME_PATH.';
    throw new Error(advice, { cause });
  } finally {
    rmSync(LOCK, { recursive: true, force: true });
  }
}

/** A headless browser, which the caller closes. Chromium's sandbox does not work as root. */
export async function launchBrowser(): Promise<Browser> {
  const args = [...QUIET, ...LEAN, `--disable-features=${UNWANTED_FEATURES.join()}`];
  return chromium.launch({ executablePath: await chromiumPath(), args, chromiumSandbox: !isRoot });
}
