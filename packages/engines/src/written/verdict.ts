import { countWords } from '@gistree/core';
import { pattern } from '@gistree/core/language';

/** Whether a conclusion settles its matter, leaves it open, or says nothing about it. */
export type Verdict = 'settled' | 'open' | 'nothing';

const EMPTY = pattern`^(?:none|nil|n/?a|tb[acd]|keine|aucune?|ningun[oa]|няма|
  (?:there (?:are|were) )?no (?:\w+ ){0,2}(?:actions?|items|steps|tasks|decisions|resolutions|conclusions)
  (?: (?:were|was|for|at|this|today|from|recorded|taken|made|identified)\b[^.;,:]*)?)\.?$`;
const COURTESY = pattern`^(?:the )?(?:meeting|call|session) (?:was )?(?:concluded|ended|closed|adjourned)\b|
  ^(?:\S+ ){1,3}thank(?:ed|s) |^next meeting\b|\bno (?:consensus|decision) (?:is |was )?(?:needed|required)`;
const UNDECIDED = pattern`\b(?:no|without|lack of) (?:\w+ )?(?:consensus|agreement|decision|conclusion|resolution)\b|
  (?:\bnot|n['’]t|\bfailed to|\bunable to) (?:\w+ )?(?:reach|achieve|get|have|seek|find|gain)\w* (?:\w+ )?(?:consensus|agreement|decision)|
  \b(?:consensus|agreement|decision) (?:\w+ ){0,2}not (?:be |been |yet )?(?:reached|achieved|made|taken)|
  \b(?:not (?:yet )?(?:decided|agreed)|undecided|unresolved|to be decided|could not agree)\b|
  \bkein(?:e|en)? (?:konsens|einigung|beschluss)|\bpas de (?:consensus|décision)|\bsin (?:consenso|acuerdo)`;
const PUT_OFF = pattern`^(?:deferred|postponed|tabled|(?:to be )?continued)\b|\b(?:did|does|will) not advance\b|
  \b(?:discussion|decision|item|vote) (?:\w+ ){0,2}(?:deferred|postponed|tabled|continued?s?)\b|
  \b(?:further|more) discussion\b|\bopen (?:questions?|issues?)\b`;
const SETTLED = pattern`\b(?<!be )(?:consensus|agreed|approved|adopted|accepted|decided|resolved|rejected|carried|passed|withdrawn)\b`;

export const isEmpty = (text: string): boolean => !/\p{L}/u.test(text) || EMPTY.test(text);

export const isPutOff = (text: string): boolean => UNDECIDED.test(text) || PUT_OFF.test(text);

/** A line that is labelled as resolved may well resolve to put something off. */
export function verdictOf(text: string, isLabelled: boolean): Verdict {
  if (isEmpty(text) || COURTESY.test(text)) return 'nothing';
  const clauses = text.split(/[.;] |,? but /);
  if (clauses.some((clause) => SETTLED.test(clause) && !UNDECIDED.test(clause))) return 'settled';
  if (UNDECIDED.test(text)) return 'open';
  if (isLabelled) return 'settled';
  if (PUT_OFF.test(clauses[0] ?? '') || text.endsWith('?')) return 'open';
  // One word is what is left of a template.
  return countWords(text) > 1 ? 'settled' : 'nothing';
}
