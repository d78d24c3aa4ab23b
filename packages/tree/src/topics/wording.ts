import { at, type Utterance } from '@gistree/core';
import { type Speech, transitionIn } from '@gistree/core/language';
import { between, type Flow, measurer, type Signals, sumNear } from './flow.ts';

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
  return {
    asks,
    asksNext: each((index) => asks[index + 1] ?? 0),
    afterQuestion: each((index) => words[index - 1]?.at(-1)?.mark === '?'),
    afterFullStop: each((index) => words[index - 1]?.at(-1)?.mark === '.'),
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
    return at(words, index).some(
      ({ bare, lower, term }) => term >= 0 && bare !== lower && next.includes(bare.slice(-5)),
    );
  });
  return {
    silence,
    silenceOfNext: each((index) => silence[index + 1] ?? 0),
    calls: each((index) => (calls[index] ?? 0) * (silence[index + 1] ?? 0)),
    wasCalled: each((index) => (calls[index - 1] ?? 0) * (silence[index] ?? 0)),
  };
}

/** Whether people sound as if they were closing one subject and opening another. All are 0 in an unknown language. */
export function wordingSignals(flow: Flow, utterances: readonly Utterance[], { lexicon, words }: Speech): Signals {
  const each = measurer(flow);
  const places = new Int32Array(words.length + 1);
  words.forEach(({ length }, index) => {
    places[index + 1] = at(places, index) + length;
  });
  // For each word: its place in COUNTED, or -1.
  const classes = new Int8Array(at(places, words.length)).fill(-1);
  let place = 0;
  for (const said of lexicon.code ? words : []) {
    for (const { steering, kind, term } of said)
      classes[place++] = steering || term < 0 ? CLASSES.indexOf(steering ?? kind) : -1;
  }
  const signals: Signals = {};
  const running = new Int32Array(classes.length + 1);
  Object.entries(COUNTED).forEach(([name, ranges], wanted) => {
    for (let index = 0; index < classes.length; index++)
      running[index + 1] = (running[index] ?? 0) + +(classes[index] === wanted);
    for (const [from = 0, to = 0] of ranges) {
      const counts = new Float32Array(words.length);
      for (let index = 0; index < counts.length; index++)
        counts[index] = between(running, (places[index] ?? 0) + from, (places[index] ?? 0) + to);
      signals[`${name}(${from},${to})`] = counts;
    }
  });

  const announced = each(
    (index) => (transitionIn(at(utterances, index).text, at(words, index), lexicon)?.index ?? -1) + 1,
  );
  const opens = announced.map((place) => +(place > 0 && place < OPENING_CHARACTERS));
  return {
    ...signals,
    knownLanguage: each(() => lexicon.code !== null),
    transition: opens,
    transitionBefore: each((index) => (announced[index - 1] ?? 0) > 0),
    transitionAfter: each((index) => (opens[index + 1] ?? 0) + (opens[index + 2] ?? 0)),
    transitionsNear: sumNear(opens, flow.starts, 60),
  };
}
