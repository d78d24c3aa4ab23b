import { at, type Utterance } from '@gistree/core';
import { type Speech, transitionIn } from '@gistree/core/language';
import { between, constant, type Flow, measurer, type Signals, shifted, sumNear } from './flow.ts';

/** A change of subject that is announced later than this in an utterance belongs to the next. */
const OPENING_CHARACTERS = 240;

/** The classes of word that are counted, each in these ranges of words around the start of an utterance. */
// biome-ignore format: a table
const COUNTED = {
  opening: [[0, 1], [0, 4], [0, 15], [-8, 0]],
  closing: [[0, 4], [-3, 0], [-20, 0]],
  procedure: [[0, 12], [0, 40], [-15, 0]],
  replying: [[0, 1], [0, 10], [0, 40], [-10, 0]],
  filler: [[0, 3], [0, 20]],
};
const LONGEST_SILENCE = 8000;
const CLASSES = Object.keys(COUNTED);

export function punctuationSignals(flow: Flow, { words }: Speech): Signals {
  const each = measurer(flow);
  const asks = each((index) => at(words, index).some(({ mark }) => mark === '?'));
  const lastMarks = words.map((said) => said.at(-1)?.mark);
  const endsWith = (mark: string): Float32Array => each((index) => lastMarks[index] === mark);
  return {
    asks,
    asksNext: shifted(asks, 1),
    afterQuestion: shifted(endsWith('?'), -1),
    afterFullStop: shifted(endsWith('.'), -1),
    lowerCase: each((index) => /^\p{Ll}/u.test(words[index]?.[0]?.bare ?? '')),
  };
}

/** Whether somebody is given the floor by name, and how long they had been quiet: "Over to you, Ms. Falk." */
export function addressSignals(flow: Flow, utterances: readonly Utterance[], { words }: Speech): Signals {
  const { speakers, starts } = flow;
  const each = measurer(flow);
  const lastHeard = new Map<number | undefined, number>();
  const silence = each((index, start) => {
    const quiet = start - (lastHeard.get(speakers[index]) ?? -LONGEST_SILENCE);
    if (between(starts, index, index + 1) > 5) lastHeard.set(speakers[index], start);
    return Math.log1p(Math.min(quiet, LONGEST_SILENCE));
  });
  const calls = each((index) => {
    const next = utterances[index + 1]?.speaker;
    if (!next || speakers[index] === speakers[index + 1]) return false;
    return at(words, index).some((word) => word.isCased && word.term >= 0 && next.includes(word.bare.slice(-5)));
  });
  return {
    silence,
    silenceOfNext: shifted(silence, 1),
    calls: each((index) => (calls[index] ?? 0) * (silence[index + 1] ?? 0)),
    wasCalled: each((index) => (calls[index - 1] ?? 0) * (silence[index] ?? 0)),
  };
}

/** For each of `count` words: its place in COUNTED, or -1. */
function classesOf(words: Speech['words'], count: number): Int8Array {
  const classes = new Int8Array(count).fill(-1);
  let place = 0;
  for (const said of words) {
    for (const { steering, kind, term } of said)
      classes[place++] = steering || (kind === 'filler' && term < 0) ? CLASSES.indexOf(steering ?? kind) : -1;
  }
  return classes;
}

/** Fills `running` with how many words of one class come before each place. */
function countUp(classes: Int8Array, wanted: number, running: Int32Array): void {
  let count = 0;
  for (let place = 0; place < classes.length; place++) {
    count += +(classes[place] === wanted);
    running[place + 1] = count;
  }
}

function countsAround(running: Int32Array, places: Int32Array, from: number, to: number): Float32Array {
  const counts = new Float32Array(places.length - 1);
  for (let index = 0; index < counts.length; index++)
    counts[index] = between(running, (places[index] ?? 0) + from, (places[index] ?? 0) + to);
  return counts;
}

/** Whether people sound as if they were closing one subject and opening another. All are 0 in an unknown language. */
export function wordingSignals(flow: Flow, utterances: readonly Utterance[], { lexicon, words }: Speech): Signals {
  const each = measurer(flow);
  const places = new Int32Array(words.length + 1);
  words.forEach(({ length }, index) => {
    places[index + 1] = at(places, index) + length;
  });
  const classes = classesOf(lexicon.code ? words : [], at(places, words.length));
  const signals: Signals = {};
  const running = new Int32Array(classes.length + 1);
  Object.entries(COUNTED).forEach(([name, ranges], wanted) => {
    countUp(classes, wanted, running);
    for (const [from = 0, to = 0] of ranges)
      signals[`${name}(${from},${to})`] = countsAround(running, places, from, to);
  });

  const announced = each(
    (index) => (transitionIn(at(utterances, index).text, at(words, index), lexicon)?.index ?? -1) + 1,
  );
  const opens = announced.map((place) => +(place > 0 && place < OPENING_CHARACTERS));
  return {
    ...signals,
    knownLanguage: constant(flow, +(lexicon.code !== null)),
    transition: opens,
    transitionBefore: each((index) => (announced[index - 1] ?? 0) > 0),
    transitionAfter: each((index) => (opens[index + 1] ?? 0) + (opens[index + 2] ?? 0)),
    transitionsNear: sumNear(opens, flow.starts, 60),
  };
}
