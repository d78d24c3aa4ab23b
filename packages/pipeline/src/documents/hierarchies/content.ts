import { GistreeError, limitsOf, type Options, reachOf } from '@gistree/core';
import { readPlainText } from '@gistree/readers';
import { usesModel } from '../../models/engines.ts';

/** A file's text, in whatever character set a spreadsheet or an editor saved it. */
export async function textOf(path: string, bytes: Buffer, options: Options): Promise<string> {
  try {
    return await readPlainText({ path, bytes }, options);
  } catch (error) {
    if (!(error instanceof GistreeError) || reachOf(error) === 'usage') throw error;
    const { code, message } = error;
    // The readers' own advice is about transcripts.
    const cause =
      code === 'limit_exceeded' ? message : `${message.replace(/: .*/, '')}. Save the hierarchy as .txt, .md or .csv.`;
    throw new GistreeError(code, `${path}: ${cause}`);
  }
}

/** Reads a file or a text, and says what is wrong with it before any question is asked. It stores and spends nothing. */
export async function checkContent(
  source: string | { name: string; bytes: Buffer },
  options: Options,
): Promise<{ content: string; fault: string | null }> {
  const { faultIn } = await import('@gistree/hierarchy');
  const content = typeof source === 'string' ? source : await textOf(source.name, source.bytes, options);
  return { content, fault: await faultIn(content, limitsOf(options).maxEntities, usesModel(options)) };
}
