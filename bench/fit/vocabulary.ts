import { stemOf, type Word, wordSet } from '@gistree/core/language';
import type { Reading } from '../../packages/engines/src/offline/reading/reading.ts';
import { BITS, OTHER, START } from '../../packages/engines/src/offline/reading/wording.ts';

/** The words with which any group conducts its business. Besides function words, the models may see only these. */
const BUSINESS =
  wordSet(`accept action add address adopt agenda agree agreement aim align alignment announce answer approve
  ask assume async aware begin believe best better bring call cancel change chat check choose clear close come comment
  concern conclude conclusion confirm consensus consider contact continue coordinate create currently deadline decide
  decision default defer delay discuss discussion do document done draft drop email encourage end example expect explain
  favor favour feedback feel figure final finalize find fine finish fix focus follow free get give go goal good got great
  guess hand happen happy hear help hope idea important improve include increase instead interested introduce investigate
  issue item join keep know later launch leave let link list look made main make mean meeting mention merge message minute
  month move need new note objection offline open opinion oppose option pause ping plan point post postpone prefer prepare
  present presentation priority problem proceed progress proposal propose publish push put question raise reach read ready
  reason reduce reject release remove report resolve result review revisit run said saw say schedule screen see seem send
  sense sent set settle share ship show slide sound speak start stay step stick stop submit suggest summarize summary
  support suppose switch take talk target team tell thing think thought time topic try understand update use volunteer
  wait want way week wonder work write wrote yesterday monday tuesday wednesday thursday friday day people folks guys`);

const LEAST_SEEN = 25;

/** The commonest function words, word classes and forms of the words of business. */
export function vocabularyOf(readings: readonly Reading[]): string {
  const counts = new Map<string, number>([
    [START, Infinity],
    [OTHER, Infinity],
  ]);
  const count = (token: string): unknown => counts.set(token, (counts.get(token) ?? 0) + 1);
  for (const { sentences, lexicon } of readings) {
    const stems = new Set([...BUSINESS].map((word) => lexicon.stemOf(word)));
    const isBusiness = ({ lower, form }: Word): boolean =>
      form !== lower && (BUSINESS.has(lower) || stems.has(stemOf(lower, lexicon) ?? lower.replace(/s$/, '')));
    for (const { words } of sentences) {
      for (const word of words) {
        count(word.form);
        if (isBusiness(word)) count(word.lower);
      }
    }
  }
  const common = [...counts].filter(([, seen]) => seen >= LEAST_SEEN).sort((a, b) => b[1] - a[1] || 0);
  return common
    .slice(0, 2 ** BITS - 1)
    .map(([token]) => token)
    .sort()
    .join(' ');
}
