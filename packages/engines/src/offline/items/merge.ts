import { at, type Finding, type Findings, type Span, SURE } from '@gistree/core';
import type { Cues } from '../cues/cues.ts';
import { type Reading, sharedCount, stemsOf } from '../reading/reading.ts';
import type { Sentence } from '../reading/sentences.ts';
import { lazy } from './context.ts';
import { answerIn, answerTo } from './questions.ts';

/** An item is compared with this many before it, so that time grows in step with the meeting. */
const MOST_COMPARED = 200;
/** How many utterances may lie between a decision and a "scrap that" which does not name it. */
const NEAR = 8;

const placeOf = ({ evidence }: Finding): number => at(evidence, 0).utterance;
const inOrder = <Item extends Finding>(items: Item[]): Item[] => items.toSorted((a, b) => placeOf(a) - placeOf(b));

/** The words of an item, its figures among them: "ship 2.1" is not "ship 2.2". */
const wordsOf = ({ text }: Finding, { lexicon }: Reading): Set<string> =>
  new Set([...stemsOf(text, lexicon), ...(text.match(/\d+/g) ?? [])]);

/** Items that say the same become one, with the evidence of both and whatever either knows. */
function withoutRepeats<Item extends Finding>(
  items: Item[],
  reading: Reading,
  canMerge: (a: Item, b: Item) => boolean,
): Item[] {
  const kept: { item: Item; words(): Set<string> }[] = [];
  for (const item of inOrder(items)) {
    // Most items are never compared, because they cannot merge with any other.
    const words = lazy(() => wordsOf(item, reading));
    const same = kept.slice(-MOST_COMPARED).findLast((other) => {
      if (!canMerge(other.item, item)) return false;
      const fewer = Math.min(words().size, other.words().size);
      const more = Math.max(words().size, other.words().size);
      if (fewer < 2) return !reading.cues && item.text === other.item.text;
      if (2 * fewer < more) return false;
      const shared = sharedCount(words(), other.words());
      return shared === fewer || shared >= 0.75 * more;
    });
    if (!same) {
      kept.push({ item, words });
      continue;
    }
    const isClearer = item.confidence >= SURE && same.item.confidence < SURE;
    const [better, worse] =
      isClearer || item.confidence > same.item.confidence + 0.2 ? [item, same.item] : [same.item, item];
    const fresh = item.evidence.filter(
      (one) => !same.item.evidence.some(({ utterance, quote }) => utterance === one.utterance && quote === one.quote),
    );
    const known = Object.fromEntries(Object.entries(better).filter(([, value]) => value !== null));
    const evidence = [...same.item.evidence, ...fresh].slice(0, 12);
    same.item = { ...worse, ...known, confidence: Math.max(better.confidence, worse.confidence), evidence };
  }
  return kept.map(({ item }) => item);
}

/** Drops each decision that a later one takes back: by saying the opposite, or with words such as "scrap that". */
function withoutReversed<Item extends Finding>(decisions: Item[], reading: Reading, { choices }: Cues): Item[] {
  const all = inOrder(decisions).map((item) => ({
    item,
    words: wordsOf(item, reading),
    denies: choices.negation.test(item.text),
  }));
  const reversed = new Set<Item>();
  all.forEach(({ item, words, denies }, index) => {
    if (item.confidence < SURE / 2) return;
    const place = placeOf(item);
    const earlier = all
      .slice(Math.max(0, index - MOST_COMPARED), index)
      .filter((other) => placeOf(other.item) < place && other.item.confidence < item.confidence + 0.45);
    const cues = reading
      .within({ first: Math.max(place - 1, (earlier.at(-1)?.item.evidence[0]?.utterance ?? -1) + 1), last: place })
      .filter(({ said }) => choices.reversal.test(said));
    const named = new Set([...words, ...cues.flatMap(({ text }) => [...stemsOf(text, reading.lexicon)])]);
    const target = earlier.findLast((other) => {
      const shared = sharedCount(other.words, named);
      if (denies !== other.denies && shared >= Math.max(2, 0.7 * other.words.size)) return true;
      if (!cues.length) return false;
      return (
        shared >= Math.max(2, other.words.size / 2) ||
        (other === earlier.at(-1) &&
          place - placeOf(other.item) <= NEAR &&
          (shared > 0 || cues.some(({ said }) => choices.retraction.test(said))))
      );
    });
    if (target) reversed.add(target.item);
  });
  return decisions.filter((item) => !reversed.has(item));
}

/** Finds the answers that a window could not see: just past its end, or given much later. */
function withAnswers(
  questions: Findings['questions'],
  windows: readonly Span[],
  reading: Reading,
  cues: Cues,
): Findings['questions'] {
  const lastOfWindow = new Set(windows.slice(0, -1).flatMap(({ last }) => [last - 1, last]));
  let late: { sentence: Sentence; stems: Set<string> }[] | undefined;
  return questions.map((question) => {
    if (question.answer) return question;
    const place = at(question.evidence, question.evidence.length - 1).utterance;
    const asked = lastOfWindow.has(place)
      ? reading.within({ first: place, last: place }).findLast(({ mark }) => mark === '?')
      : undefined;
    const answer = asked && answerTo(asked, reading, cues);
    if (answer) return { ...question, answer };
    late ??= reading.sentences
      .filter(
        ({ text, mark }) => mark !== '?' && cues.questions.lateAnswer.test(text) && !cues.questions.unknown.test(text),
      )
      .slice(0, MOST_COMPARED)
      .map((sentence) => ({ sentence, stems: stemsOf(sentence.text, reading.lexicon) }));
    const words = wordsOf(question, reading);
    const found = late.find(
      ({ sentence, stems }) => sentence.utterance > place && sharedCount(words, stems) >= Math.max(2, words.size / 2),
    );
    return found ? { ...question, answer: answerIn(found.sentence) } : question;
  });
}

/** Questions that somebody asks in one breath, and that get one answer, are one item. */
function inOneBreath(questions: Findings['questions']): Findings['questions'] {
  const joined: Findings['questions'] = [];
  for (const question of questions) {
    const last = joined.at(-1);
    const { askedBy, answer, text, confidence, evidence } = question;
    const isSame =
      answer &&
      last?.askedBy === askedBy &&
      last.answer?.utterance === answer.utterance &&
      last.answer.quote === answer.quote;
    if (!isSame || last.text.length + text.length > 300) joined.push(question);
    else
      joined[joined.length - 1] = {
        ...last,
        text: `${last.text} ${text}`,
        confidence: Math.max(last.confidence, confidence),
        evidence: [...last.evidence, ...evidence],
      };
  }
  return joined;
}

/** The items of all windows as one meeting's. It needs only their text and evidence, so a model may have written them. */
export function mergeFindings(found: Findings, windows: readonly Span[], reading: Reading): Findings {
  const { cues } = reading;
  const agree = <T>(a: T | null, b: T | null): boolean => a === null || b === null || a === b;
  const denials = new Set(found.decisions.map(({ text }) => text).filter((text) => cues?.choices.negation.test(text)));
  const denies = ({ text }: Finding): boolean => denials.has(text);
  const questions = withoutRepeats(found.questions, reading, (a, b) => a.askedBy === b.askedBy && !a.answer);
  return {
    actionItems: withoutRepeats(found.actionItems, reading, (a, b) => agree(a.assignee, b.assignee)),
    decisions: withoutRepeats(
      cues ? withoutReversed(found.decisions, reading, cues) : found.decisions,
      reading,
      (a, b) => denies(a) === denies(b),
    ),
    questions: inOneBreath(cues ? withAnswers(questions, windows, reading, cues) : questions),
    ideas: withoutRepeats(found.ideas, reading, () => true),
  };
}
