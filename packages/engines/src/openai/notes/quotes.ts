import { at, type Evidence, groupBy, LONGEST_INTERRUPTION, UNSPACED } from '@gistree/core';
import { type Line, labelOf } from './excerpt.ts';

/** A word or, in scripts without spaces, a character. */
const LETTER = String.raw`(?:(?!${UNSPACED.source})[\p{L}\p{N}\p{M}])`;
const TOKEN = new RegExp(`${UNSPACED.source}|${LETTER}+(?:(?:['’]|(?<=\\d)[.,](?=\\d))${LETTER}+)*`, 'gu');
/** Models drop these when they copy. */
const FILLER = /^(?:u+[hm]+|erm|h?mm+|hm)$/;
const ELLIPSIS = /\[?(?:\.{3}|…)\]?/;
const SENTENCE_END = /[.!?…。！？]/;
/** Fewer words prove nothing, unless they are a whole sentence. */
const FEWEST_WORDS = 3;

interface Token {
  word: string;
  line: Line;
  from: number;
  to: number;
}

/** A quote as it stands in the transcript: a piece for each utterance that it touches. */
export interface Located {
  evidence: Evidence[];
  speaker: string | null;
  leaf: number;
}

export interface Hint {
  leaf?: number;
  /** A reply: it comes after this utterance, or in it. */
  after?: number;
  speaker?: string | null;
}

/** Letter case, punctuation, fillers and stutters do not count; the words and their order do. */
function tokensOf(line: Line): Token[] {
  const tokens: Token[] = [];
  for (const { 0: spelt, index } of line.text.matchAll(TOKEN)) {
    const word = spelt.normalize('NFKC').toLowerCase().replace(/['’]/g, '');
    const before = tokens.at(-1);
    if (before?.word === word && /^\p{L}/u.test(word)) before.to = index + spelt.length;
    else if (!FILLER.test(word)) tokens.push({ word, line, from: index, to: index + spelt.length });
  }
  return tokens;
}

export const wordsOf = (text: string): string[] =>
  tokensOf({ text, leaf: 0, utterance: 0, speaker: null }).map(({ word }) => word);

function isWholeSentence(run: readonly Token[]): boolean {
  const [first, last] = [at(run, 0), at(run, run.length - 1)];
  const [before, after] = [first.line.text.slice(0, first.from), last.line.text.slice(last.to)];
  const starts = !wordsOf(before.split(SENTENCE_END).at(-1) ?? '').length;
  return starts && !wordsOf(after.split(SENTENCE_END, 1)[0] ?? '').length;
}

function evidenceOf(run: readonly Token[]): Evidence[] {
  return [...groupBy(run, ({ line }) => line)].map(([{ utterance, text }, tokens]) => {
    const [from, to] = [at(tokens, 0).from, at(tokens, tokens.length - 1).to];
    return { utterance, quote: text.slice(from, to) + (/^[.!?%。！？]+/.exec(text.slice(to, to + 4))?.[0] ?? '') };
  });
}

/** Finds what a model says was said, in the lines that it read. */
export class Quotes {
  /** Each speaker's words in each channel, in order. */
  private readonly streams: Token[][];

  constructor(lines: readonly Line[]) {
    this.streams = [...groupBy(lines, labelOf).values()].map((own) => own.flatMap(tokensOf));
  }

  locate(quote: string, hint: Hint = {}): Located | null {
    const unlabelled = quote.replace(/^[^:\n]{1,100}:/, (label) => (this.isLabel(label) ? '' : label));
    const run = this.find(quote, hint) ?? this.find(unlabelled, hint) ?? this.findPieces(unlabelled, hint);
    if (!run) return null;
    const { speaker, leaf } = at(run.flat(), 0).line;
    return { evidence: run.flatMap(evidenceOf), speaker, leaf };
  }

  /** Every place where a few words, such as a name, are said, in the transcript's spelling. */
  mentions(words: string): { spelling: string; line: Line }[] {
    return this.runsOf(words).map((run) => {
      const pieces = evidenceOf(run).map(({ quote }) => quote);
      return { spelling: pieces.join(' ').replace(/[.!?。！？]+$/, ''), line: at(run, 0).line };
    });
  }

  private isLabel(label: string): boolean {
    return this.streams.some(([token]) => token && `${labelOf(token.line)}:` === label.replace(/^["“]/, ''));
  }

  private runsOf(text: string): Token[][] {
    const words = wordsOf(text);
    const runs: Token[][] = [];
    for (const stream of words.length ? this.streams : []) {
      for (let start = 0; start < stream.length; start++) {
        let end = start;
        const isMatch = words.every((word, index) => {
          // A stutter across two utterances is one word in the quote.
          while (index && stream[end]?.word !== word && stream[end]?.word === words[index - 1]) end++;
          const [token, before] = [stream[end++], stream[end - 2]];
          const gap = index && token && before ? token.line.utterance - before.line.utterance - 1 : 0;
          return token?.word === word && gap <= LONGEST_INTERRUPTION;
        });
        if (isMatch) runs.push(stream.slice(start, end));
      }
    }
    return runs;
  }

  /** Of several places, that which fits the hint best, and then the first. */
  private find(quote: string, { leaf, after = -1, speaker }: Hint): [Token[]] | null {
    const rank = (run: Token[]): number => {
      const { line } = at(run, 0);
      const misses =
        2 * Number(leaf !== undefined && line.leaf !== leaf) + Number(!!speaker && line.speaker !== speaker);
      return misses * 1e9 + line.utterance;
    };
    const [best] = this.runsOf(quote)
      .filter((run) => at(run, 0).line.utterance >= after && (run.length >= FEWEST_WORDS || isWholeSentence(run)))
      .sort((a, b) => rank(a) - rank(b));
    return best ? [best] : null;
  }

  /** A quote with an ellipsis holds if every piece does, in order. */
  private findPieces(quote: string, hint: Hint): Token[][] | null {
    const runs: Token[][] = [];
    for (const piece of quote.split(ELLIPSIS).filter((text) => wordsOf(text).length)) {
      const found = this.find(piece, { ...hint, after: runs.at(-1)?.at(-1)?.line.utterance ?? hint.after });
      if (!found) return null;
      runs.push(found[0]);
    }
    return runs.length ? runs : null;
  }
}
