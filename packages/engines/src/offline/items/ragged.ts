import type { Context } from './context.ts';

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}'-]+/gu) ?? [];

/** Whether an item's own wording stops short or says something twice, however fluent its sentence seemed. */
export function isRagged(text: string, { lexicon }: Context): boolean {
  const words = wordsIn(text);
  const kinds = words.map((word) => lexicon.kindOf(word));
  const last = kinds.at(-1) ?? '';
  const stopsShort =
    /^(?:determiner|auxiliary)$/.test(last) ||
    (last === 'preposition' && words.indexOf(words.at(-1) ?? '') < words.length - 1) ||
    (last === 'adjective' && words.length < 3);
  const triples = words.slice(2).map((_, index) => words.slice(index, index + 3).join());
  return stopsShort || new Set(triples).size < triples.length;
}

/** Whether a task goes on into a sentence of its own: "Fetch the box and it's going to…". */
export function runsOn(task: string, { lexicon, cues }: Context): boolean {
  return wordsIn(task).some(
    (word, index, words) => lexicon.kindOf(word) === 'subject' && cues.tasks.joint.test(` ${words[index - 1] ?? ''} `),
  );
}
