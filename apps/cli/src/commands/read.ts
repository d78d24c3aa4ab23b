import type { Conversation } from '@gistree/core';
import type { Archive } from '@gistree/pipeline';
import type { Command } from 'commander';
import { withArchive } from '../archive.ts';
import { configure, type Flags } from '../configuration.ts';
import { addOptionFlags, jsonFlag } from '../flags.ts';
import { EXIT, printJson, printNote, printProblem } from '../output.ts';

const BETWEEN_CONVERSATIONS = '\n\n\f\n';

async function read(archive: Archive, file: string, flags: Flags): Promise<void> {
  const { readConversations } = await import('@gistree/pipeline/read');
  const conversations: Conversation[] = [];
  let separator = '';
  for await (const found of readConversations(archive, file, configure(flags).options)) {
    if ('status' in found) {
      if (found.error) process.exitCode = EXIT.failed;
      printProblem(found.error?.message ?? `${found.source} was skipped: ${found.reason}`);
      continue;
    }
    const { text, offsets: _, ...conversation } = found;
    if (flags.json) conversations.push(conversation);
    else {
      for (const warning of conversation.warnings) printNote(`warning: ${warning}`);
      process.stdout.write(separator + text);
      separator = BETWEEN_CONVERSATIONS;
    }
  }
  if (flags.json) printJson(conversations);
}

export function addRead(program: Command): void {
  const command = program
    .command('read')
    .summary('show how a file is read')
    .description("Prints a file's conversation text exactly as the tree will hold it. A form feed parts conversations.")
    .argument('<file>', 'a transcript, a chat export or a zip')
    .addOption(jsonFlag())
    .action((file: string, flags: Flags) => withArchive(configure(flags), (archive) => read(archive, file, flags)));
  addOptionFlags(command, ['Reading', 'Limits']);
}
