import { randomUUID } from 'node:crypto';
import { GistreeError, messageOf, type Options } from '@gistree/core';
import { type Answers, answered, answersIn, type NeedsInput, questionsFor } from '@gistree/hierarchy';
import type { OpenArchive } from '../../archive/open-archive.ts';
import { forgetSpending } from '../../models/budget.ts';
import { checkOptions, usesModel } from '../../models/engines.ts';
import { textOf } from './content.ts';
import { type HierarchyResult, makeHierarchy } from './make.ts';

/** A person who can be asked. */
export interface Asker {
  ask(question: string): Promise<string>;
  offer(choice: NeedsInput): void;
}

export interface HierarchyRun {
  file: string;
  answers: Answers;
  options: Options;
  asker?: Asker;
}

async function readContent({ places }: OpenArchive, path: string, options: Options): Promise<string> {
  const bytes = await places.fetch(path).catch((error) => {
    throw new GistreeError('not_found', `Cannot read ${path}: ${messageOf(error)}`);
  });
  return textOf(path, bytes, options);
}

/** Asks each open question until its reply is understood. An answer that was given as a flag stands. */
async function askAll(asker: Asker, questions: string[], given: Answers): Promise<Answers> {
  let answers = given;
  for (const [index, question] of questions.entries()) {
    while (!answered(answers)[index])
      answers = { ...answersIn(index, await asker.ask(`${index + 1}. ${question}`)), ...answers };
  }
  return answers;
}

/** Makes a hierarchy of a file. Until the three questions are answered, not even the archive is made. */
export async function runHierarchy(
  archive: OpenArchive,
  { file, answers, options, asker }: HierarchyRun,
): Promise<HierarchyResult> {
  checkOptions(options, archive.settings);
  const request = { ...answers, name: file, content: await readContent(archive, file, options) };
  if (asker) Object.assign(request, await askAll(asker, questionsFor(request.content).questions, answers));
  else if (answered(answers).includes(false)) return questionsFor(request.content);
  await archive.prepare();
  const payer = { id: randomUUID(), archive, options };
  try {
    const result = await makeHierarchy(payer, request);
    if (result.status !== 'needs_input' || !asker) return result;
    asker.offer(result);
    let reply = '';
    while (reply !== '1' && reply !== '2') reply = (await asker.ask(result.questions.join(' '))).trim();
    return await makeHierarchy(payer, { ...request, interpretation: reply === '1' ? 1 : 2 });
  } finally {
    // Only litter is left if this fails.
    if (usesModel(options)) await forgetSpending(archive.store, payer.id).catch(() => {});
  }
}
