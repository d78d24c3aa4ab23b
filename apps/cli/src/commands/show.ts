import { formatClock, formatCount, plural } from '@gistree/core';
import type { ShownNode, ShownUtterances } from '@gistree/pipeline';
import { type Command, Option } from 'commander';
import { withArchive } from '../archive.ts';
import { configure, type Flags } from '../configuration.ts';
import { jsonFlag, outFlag } from '../flags.ts';
import { print, printJson } from '../output.ts';

function describeNode(shown: ShownNode): string {
  const line = ({
    node,
    headline,
    tokens,
    utterances: { first, last },
  }: Omit<ShownNode, 'sessionId' | 'summary'>): string =>
    `${node}  ${headline} (utterances ${first}-${last}, ${plural(tokens, 'token')})`;
  const below = shown.subnodes
    ? `${shown.subnodes.map(line).join('\n')}\n\nOpen one with --node ${shown.subnodes[0]?.node}`
    : shown.body?.trim();
  return `${line(shown)}\n\n${shown.summary}\n\n${below?.replaceAll('\r', '')}`;
}

function describeUtterances({ utterances, total }: ShownUtterances): string {
  const lines = utterances.map(({ index, start, speaker, channel, text }) => {
    const voice = [speaker, channel && `(${channel})`].filter(Boolean).join(' ');
    return `[${index}] ${start === null ? '' : `${formatClock(start)} `}${voice && `${voice}: `}${text}`;
  });
  return `${lines.join('\n')}\n(of ${formatCount(total)} utterances)`;
}

async function show(part: string, flags: Flags): Promise<void> {
  const shown = await withArchive<ShownNode | ShownUtterances>(configure(flags), async (archive) => {
    const sessionId = await archive.resolve(part);
    return flags.utterances
      ? archive.show(sessionId, { utterances: String(flags.utterances) })
      : archive.show(sessionId, { node: String(flags.node ?? 'root') });
  });
  if (flags.json) printJson(shown);
  else print('node' in shown ? describeNode(shown) : describeUtterances(shown));
}

export function addShow(program: Command): void {
  program
    .command('show')
    .summary("show one piece of a meeting's tree or transcript")
    .description("Shows the top of a meeting's tree, one node of it, or some utterances: a few hundred tokens a step.")
    .argument('<session-id>', 'or a unique part of one')
    .option('--node <path>', 'a node, such as 2.3')
    .addOption(new Option('--utterances <range>', 'a piece of the transcript, such as 120-140').conflicts('node'))
    .addOption(outFlag())
    .addOption(jsonFlag())
    .action(show);
}
