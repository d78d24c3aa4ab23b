import { GistreeError, messageOf, parseJson, type TreeNode } from '@gistree/core';
import type { Command } from 'commander';
import { z } from 'zod';
import type { Flags } from '../configuration.ts';
import { jsonFlag } from '../flags.ts';
import { printJson } from '../output.ts';

async function printText(file: string, flags: Flags): Promise<void> {
  const [{ Places }, { checkTree, reconstruct }] = await Promise.all([
    import('@gistree/storage'),
    import('@gistree/tree'),
  ]);
  const bytes = await new Places().fetch(file).catch((error) => {
    throw new GistreeError('not_found', `${file}: ${messageOf(error)}`);
  });
  const tree = parseJson(z.unknown(), bytes.toString(), file);
  const { faults } = checkTree(tree);
  if (faults.length)
    throw new GistreeError('malformed', `${file} is not a valid tree: ${faults.slice(0, 5).join('; ')}`);
  const text = reconstruct(tree as TreeNode);
  if (flags.json) printJson({ text });
  else process.stdout.write(text);
}

export function addReconstruct(program: Command): void {
  program
    .command('reconstruct')
    .summary('give back the conversation from a tree')
    .description(
      "Prints the bodies of any valid tree, joined with nothing between them: the conversation's exact text.",
    )
    .argument('<tree-file>', 'a JSON tree, written by gistree or not')
    .addOption(jsonFlag())
    .action(printText);
}
