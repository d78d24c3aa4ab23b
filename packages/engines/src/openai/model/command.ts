// The transport for a model that is a command: the request goes to its stdin, and the reply is its stdout.
import { setTimeout } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { type Account, countTokens, GistreeError, messageOf, NO_USAGE, oneLine } from '@gistree/core';
import { CHECKUP, commandOf, type Setup } from '../setup.ts';
import { type Ending, MOST_OUTPUT_BYTES, runChild } from './child.ts';
import { type Request, requestOf, TOKENIZER_MARGIN } from './request.ts';
import { type Fault, OVERFLOW, type Reply, usageOf } from './transport.ts';

/** A shell's statuses for a command that it cannot run or find. */
const MISSING = [126, 127];
const SIGNED_OUT =
  /not (logged|signed) in|please (run \S*|)(log|sign) ?in\b|invalid api key|no (api )?key found|401 unauthorized|set an auth method/i;
const ERROR_CHARACTERS = 400;
const HEADINGS = { system: 'Instructions', user: 'User message', assistant: 'Your reply' };

/** Even with its tools off, an agent's command attaches the file that `@path` in a prompt names. So it gets a look-alike. */
const INERT_AT = '＠';

/** By command, in this thread: its failures since it last answered, and the trial that it is on. */
const standings = new Map<string, { failures: number; trial?: Promise<void> }>();

/** A command takes one text, so headings part the messages. Every line of speech starts with a label, and cannot forge one. */
function inputOf({ messages, schema }: Request): string {
  const [instructions, ...rest] = messages.map(({ role, content }) => `# ${HEADINGS[role]}\n\n${content}`);
  return `${[instructions, `Its JSON Schema:\n${JSON.stringify(schema)}`, ...rest].join('\n\n')}\n`.replaceAll(
    '@',
    INERT_AT,
  );
}

/** The end of what it said. Errors are stored and shown, so any echo of the prompt, or of a key, is left out. */
function complaintOf({ stdout, stderr }: Ending, input: string): string {
  const lines = stripVTControlCharacters(`${stderr}\n${stdout.slice(-4000)}`).split('\n');
  let said = oneLine([...new Set(lines.filter((line) => !input.includes(line.trim())))].join(' '));
  for (const [name, value = ''] of Object.entries(process.env)) {
    if (/KEY|TOKEN|SECRET/.test(name) && value.length >= 8) said = said.replaceAll(value, '[key]');
  }
  return said.length > ERROR_CHARACTERS ? `…${said.slice(-ERROR_CHARACTERS).toWellFormed()}` : said;
}

/** `isFree` is taken to hold for a command that fails by itself. */
function outcomeOf(ending: Ending, input: string): Reply | Fault {
  const { status, stdout } = ending;
  if (status === 'late') return { kind: 'passing', message: 'the command did not answer in time', isFree: false };
  if (status === 'flooded') {
    const message = `the command wrote more than the limit of ${MOST_OUTPUT_BYTES / 2 ** 20} MB`;
    return { kind: 'invalid', message, isFree: false };
  }
  const content = stripVTControlCharacters(stdout).replaceAll(INERT_AT, '@');
  if (status === 0 && content.includes('{')) return { content };
  const said = complaintOf(ending, input) || 'it said nothing';
  const fault = (kind: Fault['kind'], message: string): Fault => ({ kind, message, isFree: true });
  if (MISSING.includes(status)) {
    const advice = 'It starts in an empty folder, so give any file by its full path';
    return fault('rejected', `The model command cannot be run: ${said}. ${advice}.`);
  }
  // Some commands say this with a status of 0. A model's chatter that only mentions it is longer.
  if (SIGNED_OUT.test(said) && (status !== 0 || content.length < 200)) {
    return fault('rejected', `The model command is not signed in: ${said}`);
  }
  if (status === 0 && content.trim()) return { content };
  if (OVERFLOW.test(said)) return fault('overflow', `the prompt is too long for the command: ${said}`);
  return fault('passing', `the command ${status ? `ended with status ${status}` : 'gave no answer'}: ${said}`);
}

async function run(request: Request, setup: Setup, signal: AbortSignal): Promise<Reply | Fault> {
  const [input, schema] = [inputOf(request), JSON.stringify(request.schema)];
  const { timeoutMilliseconds } = setup;
  try {
    return outcomeOf(await runChild({ command: commandOf(setup), input, schema, timeoutMilliseconds, signal }), input);
  } catch (error) {
    if (error instanceof GistreeError) throw error;
    return { kind: 'unreachable', message: `The model command cannot be started: ${messageOf(error)}`, isFree: true };
  }
}

/** An exit status does not say whether the request or the command is at fault. A trivial request tells them apart. */
async function tryOut(setup: Setup, signal: AbortSignal): Promise<void> {
  await setTimeout(setup.backoffMilliseconds * 4);
  const result = await run(requestOf(CHECKUP), setup, signal);
  if ('content' in result) return;
  throw new GistreeError('model_rejected', `The model command fails whatever it is asked: ${result.message}`);
}

/** One run of the command, within the account's limits. It reports no usage, so its tokens are counted here. */
export function sendToCommand(request: Request, setup: Setup, account: Account): Promise<Reply | Fault> {
  const standing = standings.get(commandOf(setup)) ?? { failures: 0 };
  standings.set(commandOf(setup), standing);
  const input = countTokens(inputOf(request));
  const most = usageOf(setup, { input: Math.ceil(input * TOKENIZER_MARGIN), output: request.maxOutputTokens }, false);

  return account.spend(most, async (report, signal) => {
    const result = await run(request, setup, signal);
    if ('content' in result) {
      standing.failures = 0;
      report(usageOf(setup, { input, output: countTokens(result.content) }, false));
      return result;
    }
    if (result.isFree) report(NO_USAGE);
    if (result.kind === 'rejected') throw new GistreeError('model_rejected', result.message);
    if (result.kind === 'passing' && result.isFree && ++standing.failures >= setup.attempts) {
      standing.trial ??= tryOut(setup, signal).finally(() =>
        Object.assign(standing, { failures: 0, trial: undefined }),
      );
      // The call keeps its slot meanwhile, so that few others start. A trial that another batch called off says nothing.
      await standing.trial.catch((error) => {
        if (error.code !== 'cancelled') throw error;
      });
    }
    return result;
  });
}
