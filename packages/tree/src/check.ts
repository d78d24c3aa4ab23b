import { countSentences, countWords, sum, TREE_RULES } from '@gistree/core';
import { MEAN_LEAF } from './outline.ts';
import { deepestAllowed } from './shape.ts';

const { leafWords, subnodes: mostSubnodes, sentences, headlineCharacters, imbalance } = TREE_RULES;
const KEYS = ['headline', 'summary', 'body', 'subnodes'];
const DEEPEST_CHECKED = 200;

export interface TreeCheck {
  /** Breaches of the format itself. */
  faults: string[];
  /** Breaches of the stricter rules that gistree's own trees keep. */
  warnings: string[];
}

/** Names everything that is wrong with a tree. It takes any JSON value, so that it can go on past the first fault. */
export function checkTree(root: unknown): TreeCheck {
  const check: TreeCheck = { faults: [], warnings: [] };
  let [leaves, depth] = [0, 0];

  function visit(value: unknown, path: number[]): number {
    const name = path.length ? `node ${path.join('.')}` : 'the root';
    // Gives the words of a node that cannot be read any further.
    const fault = (text: string): 0 => {
      check.faults.push(`${name} ${text}`);
      return 0;
    };
    const warn = (text: string): void => void check.warnings.push(`${name} ${text}`);
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return fault('is not an object');
    if (path.length > DEEPEST_CHECKED) return fault(`is nested over ${DEEPEST_CHECKED} deep`);
    const { headline, summary, body, subnodes } = value as Record<string, unknown>;
    depth = Math.max(depth, path.length);

    for (const key of Object.keys(value)) if (!KEYS.includes(key)) warn(`has the unknown key "${key}"`);
    if (typeof headline !== 'string' || !headline.trim()) fault('has no headline');
    else if (/[\r\n]/.test(headline) || [...headline].length > headlineCharacters) {
      warn(`has a headline that is not one line of at most ${headlineCharacters} characters`);
    }
    if (typeof summary !== 'string' || !summary.trim()) fault('has no summary');
    else if (countSentences(summary) > sentences) fault(`has a summary of over ${sentences} sentences`);
    if (body !== undefined && subnodes !== undefined) fault('has both a body and subnodes');

    if (subnodes === undefined) {
      if (typeof body !== 'string') return fault('has neither a text body nor subnodes');
      const words = countWords(body);
      leaves++;
      if (words > leafWords) fault(`has a body of ${words} words; the most is ${leafWords}`);
      if (!body.trim()) warn('has an empty body');
      return words;
    }
    if (!Array.isArray(subnodes) || !subnodes.length) return fault('has no list of subnodes');
    if (subnodes.length > mostSubnodes) fault(`has ${subnodes.length} subnodes; the most is ${mostSubnodes}`);
    if (subnodes.length === 1) warn('has a single subnode');
    const sizes = subnodes.map((child, index) => visit(child, [...path, index + 1]));
    const sorted = sizes.toSorted((a, b) => a - b);
    if ((sorted.at(-1) ?? 0) > imbalance * (sorted[0] ?? 0)) warn(`has unbalanced subnodes: ${sizes.join(', ')} words`);
    if (sum(sizes) <= leafWords) warn(`is split, though its ${sum(sizes)} words fit one body`);
    return sum(sizes);
  }

  const words = visit(root, []);
  if (leaves && depth > deepestAllowed(leaves)) check.warnings.push(`${leaves} leaves lie ${depth} levels deep`);
  if (words > MEAN_LEAF.above && words / leaves < MEAN_LEAF.words) {
    check.warnings.push(`the mean leaf has only ${Math.round(words / leaves)} words`);
  }
  return check;
}
