import { formatClock, oneLine, turnsOf } from '@gistree/core';
import type { AskResult } from '@gistree/pipeline';
import type { Passage } from '@gistree/search/schema';
import type { Command } from 'commander';
import { withArchive } from '../archive.ts';
import { configure, type Flags } from '../configuration.ts';
import { addOptionFlags, jsonFlag, modelCommandFlag, outFlag, withSearchFlags } from '../flags.ts';
import { EXIT, print, printJson, printNote } from '../output.ts';
import { describeUsage } from '../report.ts';

function describePassage(
  { date, title, topic, time, utterances, sessionId, first, last }: Passage,
  index: number,
): string {
  const heading = [date, title, ...(topic === title ? [] : [topic]), ...(time === null ? [] : [formatClock(time)])];
  const voices = utterances.map(({ speaker, channel }) => ({
    speaker: [speaker, channel !== 'talk' && `(${channel})`].filter(Boolean).join(' '),
  }));
  const turns = turnsOf(voices).map((turn) => {
    const said = utterances.slice(turn.first, turn.last + 1).map(({ text }) => oneLine(text));
    return `${turn.speaker ? `${turn.speaker}: ` : ''}${said.join(' ')}`;
  });
  const way = `gistree show ${sessionId} --utterances ${first}-${last}`;
  return `${[`[${index + 1}] ${heading.join(' · ')}`, ...turns, way].join('\n    ')}\n`;
}

function describeAnswer({ text, citations }: NonNullable<AskResult['answer']>): string {
  const quotes = citations.map(({ passage, quote, speaker }) => {
    return `\n  [${passage}] “${oneLine(quote)}”${speaker ? ` — ${speaker}` : ''}`;
  });
  return `${text}\n${quotes.join('')}${quotes.length ? '\n' : ''}`;
}

async function ask(words: string[], flags: Flags): Promise<void> {
  const configuration = configure(flags);
  const limit = flags.limit === undefined ? undefined : Number(flags.limit);
  const result = await withArchive(configuration, (archive) =>
    archive.ask(words.join(' '), { ...flags, ...configuration.options, limit }),
  );
  const { answer, passages, missing, suggestion, usage, warnings = [] } = result;
  if (result.outcome === 'failed') process.exitCode = EXIT.failed;
  if (flags.json) return printJson(result);
  print(
    [...(answer ? [describeAnswer(answer)] : []), ...passages.map(describePassage)].join('\n') || 'Nothing matches.',
  );
  if (missing.length) printNote(`Never said in these meetings: ${missing.join(', ')}.`);
  if (suggestion) printNote(`Asked instead: ${suggestion}`);
  for (const warning of warnings) printNote(warning);
  if (usage) printNote(describeUsage(usage));
}

export function addAsk(program: Command): void {
  const command = program
    .command('ask')
    .summary('find the passages that answer a question')
    .description(
      'Gives the passages that answer a question best. With --engine, a model also writes an answer from them, and its quotes are checked.',
    )
    .argument('<question...>')
    .option('--limit <number>', 'how many passages (default: 5, or 10 for a model)')
    .action(ask);
  withSearchFlags(command).addOption(outFlag()).addOption(jsonFlag());
  addOptionFlags(command.addOption(modelCommandFlag()), ['engine', 'Model']);
}
