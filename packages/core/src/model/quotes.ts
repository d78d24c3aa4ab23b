import type { Utterance } from './conversation.ts';
import type { Answer, Evidence } from './items.ts';

/** A quote may run on over so many utterances of others, such as "Mm-hmm". */
export const LONGEST_INTERRUPTION = 2;
/** All that may lie between two pieces of one quote: punctuation, and a word or two such as "um". */
const SEAM = /^[^\p{L}\p{N}]*(?:[\p{L}'’]{1,5}(?:[^\p{L}\p{N}]+|$)){0,2}$/u;

/** Null without a quote, whatever the `text`. */
export function answerOf([first, ...rest]: readonly Evidence[], text = ''): Answer | null {
  return first ? { ...first, ...(rest.length > 0 && { rest }), ...(text && { text }) } : null;
}

/** Every piece of an answer's quote. */
export const piecesOf = ({ utterance, quote, rest = [] }: Answer): Evidence[] => [{ utterance, quote }, ...rest];

/** What was said from the end of one piece to the start of the next, or null unless they adjoin. */
function seamBetween(utterances: readonly Utterance[], before: Evidence, after: Evidence): string | null {
  const [first, second] = [utterances[before.utterance], utterances[after.utterance]];
  const distance = after.utterance - before.utterance;
  if (!first || !second || distance < 0 || distance > LONGEST_INTERRUPTION + 1) return null;
  const isSameVoice = ({ speaker, channel }: Utterance): boolean =>
    speaker === first.speaker && channel === first.channel;
  if (!isSameVoice(second) || utterances.slice(before.utterance + 1, after.utterance).some(isSameVoice)) return null;
  const end =
    (distance ? first.text.lastIndexOf(before.quote) : first.text.indexOf(before.quote)) + before.quote.length;
  const start = second.text.indexOf(after.quote, distance ? 0 : end);
  if (start < 0) return null;
  const seam = distance ? `${first.text.slice(end)} ${second.text.slice(0, start)}` : first.text.slice(end, start);
  return SEAM.test(seam) ? seam : null;
}

/**
 * Evidence as it is shown. A record has a piece for each utterance, and a captioner ends those anywhere; here the pieces
 * that adjoin are one quote, placed where it starts. Nothing that the speaker said between them is left out.
 */
export function joinQuotes(utterances: readonly Utterance[], pieces: readonly Evidence[]): Evidence[] {
  const quotes: Evidence[] = [];
  pieces.forEach((piece, index) => {
    const [before, open] = [pieces[index - 1], quotes.at(-1)];
    const seam = before ? seamBetween(utterances, before, piece) : null;
    if (open && seam !== null) open.quote += seam + piece.quote;
    else quotes.push({ utterance: piece.utterance, quote: piece.quote });
  });
  return quotes;
}

/** An answer's whole quote, with an ellipsis wherever some of it was passed over. */
export function answerQuoteOf(utterances: readonly Utterance[], answer: Answer): Evidence {
  const quotes = joinQuotes(utterances, piecesOf(answer));
  return { utterance: answer.utterance, quote: quotes.map(({ quote }) => quote).join(' … ') };
}
