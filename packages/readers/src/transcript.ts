import { GistreeError, plural, type Transcript, type Utterance } from '@gistree/core';
import type { Context, Draft, Speech } from './format.ts';
import { checkWords } from './limits.ts';
import { nameAndDate } from './pieces/title.ts';
import { tidyLine, tidyMessage, utterancesOf } from './pieces/utterances.ts';

const MOST_LINE_WARNINGS = 20;

type Layout = Pick<Transcript, 'text' | 'offsets' | 'utterances'>;

const trim = (text: string): string => text.trim();

const utteranceOf = ({ speaker, start, end, text, channel, day }: Speech): Utterance => ({
  speaker,
  start,
  end,
  text,
  ...(channel && { channel }),
  ...(day && { day }),
});

/** Notes that keep their own layout are told from talk by their headings. */
function labelOf({ speaker, channel, above }: Speech): string {
  const label = [speaker, channel && above === undefined && `(${channel})`].filter(Boolean).join(' ');
  return label && `${label}: `;
}

/** The turns as `Speaker: speech`, with a blank line between them. */
export function layOut({ speech: found, isWritten }: Draft): Layout {
  const tidy = isWritten ? tidyMessage : tidyLine;
  const [utterances, offsets, parts]: [Utterance[], number[], string[]] = [[], [], []];
  let length = 0;
  for (const one of found) {
    one.text = tidy(one.text);
    for (const piece of utterancesOf(one, trim)) {
      const { speaker, text, channel, above, opensTurn, offset } = piece;
      const last = utterances.at(-1);
      const isSame = last?.speaker === speaker && last.channel === channel;
      const continues = isSame && above === undefined && !(opensTurn && speaker === null);
      const isListed = isSame && above !== undefined && /^[^\n]+$/.test(above);
      const gap = !last ? '' : isListed ? '\n' : !continues ? '\n\n' : isWritten && offset === 0 ? '\n' : ' ';
      const part = `${gap}${above?.toWellFormed() ?? ''}${continues ? '' : labelOf(piece)}${text}`;
      utterances.push(utteranceOf(piece));
      offsets.push(length + gap.length);
      parts.push(part);
      length += part.length;
    }
  }
  return { utterances, text: parts.join(''), offsets };
}

function shortList(warnings: string[]): string[] {
  let aboutLines = 0;
  const kept = [...new Set(warnings)].filter(
    (warning) => !/^(?:Line|Entry) \d/.test(warning) || ++aboutLines <= MOST_LINE_WARNINGS,
  );
  if (aboutLines > MOST_LINE_WARNINGS)
    kept.push(`The same goes for ${plural(aboutLines - MOST_LINE_WARNINGS, 'more place')}.`);
  return kept.map((warning) => warning.toWellFormed());
}

export function transcriptOf(draft: Draft, source: Transcript['source'], context: Context): Transcript {
  if (!draft.verbatim)
    checkWords(
      draft.speech.map(({ text }) => text),
      context.limits,
    );
  const { utterances, text, offsets } = draft.verbatim
    ? {
        ...draft.verbatim,
        utterances: draft.speech.map(utteranceOf),
      }
    : layOut(draft);
  if (!utterances.length) {
    const remedy = context.options.format ? 'check --format' : 'check the export, or choose another --format';
    const causes = shortList(context.warnings)
      .slice(0, 2)
      .map((warning) => ` ${warning}`);
    throw new GistreeError('no_speech', `read as ${source.format}, it holds no speech: ${remedy}.${causes.join('')}`);
  }
  const heading = nameAndDate(draft, context);
  const faults = { warnings: shortList(context.warnings), ...(draft.cutShort && { cutShort: true }) };
  return { ...heading, source, utterances, ...faults, text, offsets };
}
