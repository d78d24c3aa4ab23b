import { formatCount } from '@gistree/core';

export const EXIT = { done: 0, failed: 1, usage: 2, needsInput: 3 };

/** Names and speech are other people's text, and must not steer the terminal. */
const harmless = (text: string): string => text.replace(/(?![\n\t])\p{Cc}/gu, '\uFFFD');

export const print = (text: string): void => void process.stdout.write(`${harmless(text)}\n`);

export const printJson = (value: unknown): void => void process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);

export const printNote = (text: string): void => void process.stderr.write(`${harmless(text)}\n`);

export const printProblem = (text: string): void => printNote(`gistree: ${text}`);

const BAR_WIDTH = 30;
const QUIET_MILLISECONDS = 15_000;

export interface Progress {
  update(done: number, total: number): void;
  end(): void;
}

/** A bar on a terminal; elsewhere, a line now and then, so that a log shows that a long run is alive. */
export function startProgress(unit: string): Progress {
  const { stderr } = process;
  let lastShown = performance.now();
  let hasBar = false;
  return {
    update(done, total) {
      const count = `${formatCount(done)} of ${formatCount(total)} ${unit}`;
      if (stderr.isTTY) {
        hasBar = true;
        const filled = total ? Math.round((BAR_WIDTH * Math.min(done, total)) / total) : 0;
        stderr.write(`\r${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${count}\u001b[K`);
      } else if (performance.now() - lastShown > QUIET_MILLISECONDS) {
        lastShown = performance.now();
        printNote(count);
      }
    },
    end() {
      if (hasBar) stderr.write('\r\u001b[K');
    },
  };
}
