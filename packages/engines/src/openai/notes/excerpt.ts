import { at, countTokens, groupBy, oneLine, sum, type Utterance, type Window, wholeCharacterEnd } from '@gistree/core';

/** An utterance, or a piece of one that is too long for a prompt. */
export interface Line {
  /** Which of the window's leaves it belongs to. */
  leaf: number;
  utterance: number;
  speaker: string | null;
  /** What the model is to call the speaker. */
  name?: string;
  channel?: Utterance['channel'];
  text: string;
}

export function labelOf({ speaker, name, channel }: Line): string {
  const who = name ?? speaker;
  return who === null ? (channel ? `(${channel})` : '?') : `${oneLine(who)}${channel ? ` (${channel})` : ''}`;
}

/** An utterance that two leaves share is read with the first. */
export function linesOf(all: readonly Line[], { first, last, leaves }: Window): Line[] {
  let leaf = 0;
  return all.slice(first, last + 1).map((line) => {
    while (at(leaves, leaf).last < line.utterance) leaf++;
    return { ...line, leaf };
  });
}

/** The model's parts: the lines of each leaf that has any. */
export const partsOf = (lines: readonly Line[]): Line[][] => [...groupBy(lines, ({ leaf }) => leaf).values()];

/**
 * A line for each turn. Nothing in it depends on where the excerpt lies, so its answer outlives an edit elsewhere; and
 * no speech starts a line, so none can pass for a part's number.
 */
export function showParts(parts: readonly Line[][]): string {
  const show = (lines: Line[]): string[] =>
    lines.map(labelOf).map((label, index, labels) => {
      return `${labels[index - 1] === label ? '' : `\n${label}:`} ${oneLine(at(lines, index).text)}`;
    });
  return parts.map((lines, index) => `[${index + 1}]${show(lines).join('')}`).join('\n\n');
}

/** Cuts a list of two or more where its weight is most even. */
export function halves<T>(list: readonly T[], weigh: (element: T) => number = () => 1): [T[], T[]] {
  const weights = list.map(weigh);
  let [cut, rest] = [1, sum(weights) / 2 - at(weights, 0)];
  while (cut < list.length - 1 && rest > at(weights, cut) / 2) rest -= at(weights, cut++);
  return [list.slice(0, cut), list.slice(cut)];
}

const tokensOf = (lines: readonly Line[]): number => sum(lines.map(({ text }) => countTokens(text)));

/** Between leaves if there are several, else between utterances, else inside the one. */
export function halveLines(lines: readonly Line[]): Line[][] {
  const parts = partsOf(lines);
  if (parts.length > 1) return halves(parts, tokensOf).map((half) => half.flat());
  if (lines.length > 1) return halves(lines, (line) => tokensOf([line]));
  const line = at(lines, 0);
  const middle = wholeCharacterEnd(line.text, line.text.length >> 1);
  const space = line.text.lastIndexOf(' ', middle);
  const cut = space > middle / 2 ? space : middle;
  return [line.text.slice(0, cut), line.text.slice(cut)].map((text) => [{ ...line, text }]);
}
