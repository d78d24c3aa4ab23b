import { at, type Utterance } from '@gistree/core';
import type { Speech } from '@gistree/core/language';
import {
  between,
  constant,
  countFresh,
  type Flow,
  likeness,
  measurer,
  rarityOf,
  type Signals,
  shifted,
  sumNear,
} from './flow.ts';
import { addressSignals, punctuationSignals, wordingSignals } from './wording.ts';

/** In standard deviations from the meeting's own mean. */
function standardised(values: Float32Array): Float32Array {
  let total = 0;
  let squares = 0;
  for (let index = 0; index < values.length; index++) {
    const value = values[index] ?? 0;
    total += value;
    squares += value * value;
  }
  const mean = total / values.length;
  const spread = Math.sqrt(Math.max(0, squares / values.length - mean * mean)) + 1e-3;
  const scaled = new Float32Array(values.length);
  for (let index = 0; index < scaled.length; index++) scaled[index] = ((values[index] ?? 0) - mean) / spread;
  return scaled;
}

/** How far the vocabulary changes. */
function vocabularySignals(flow: Flow, termCount: number): Signals {
  const { terms, starts } = flow;
  const each = measurer(flow);
  const rarity = rarityOf(terms, termCount);
  const ones = constant(flow, 1);
  // Near 1 where the two sides have almost no words in common, in a meeting whose stretches usually do.
  const signals: Signals = { cleanBreak: each((_, start) => Math.min(start, terms.length - start) > 120) };
  for (const reach of [60, 150, 400, 1000]) {
    const cohesion = likeness(terms, rarity, starts, reach);
    const [sums, counts] = [sumNear(cohesion, starts, reach), sumNear(ones, starts, reach)];
    if (reach === 150 || reach === 400) {
      const usual = cohesion.reduce((total, value) => total + value, 0) / cohesion.length;
      signals.cleanBreak = each((index) =>
        Math.min(signals.cleanBreak?.[index] ?? 0, usual < 0.15 ? 0 : 1 - (cohesion[index] ?? 0) / usual),
      );
    }
    signals[`cohesion${reach}`] = standardised(cohesion);
    signals[`dip${reach}`] = standardised(
      each((index) => (sums[index] ?? 0) / (counts[index] ?? 0) - (cohesion[index] ?? 0)),
    );
  }
  signals.opensAfresh = standardised(likeness(terms, rarity, starts, 500, 70));
  signals.echoesBack = standardised(likeness(terms, rarity, starts, 70, 500));
  const [arriving, leaving] = [countFresh(terms, termCount, 800, 'back'), countFresh(terms, termCount, 800, 'ahead')];
  for (const reach of [40, 200]) {
    const rise = (counts: Int32Array, start: number): number =>
      between(counts, start, start + reach) - between(counts, start - reach, start);
    signals[`newTerms${reach}`] = standardised(each((_, start) => rise(arriving, start)));
    signals[`lastTerms${reach}`] = standardised(each((_, start) => rise(leaving, start)));
  }
  return signals;
}

/** Who speaks, for how long, and after what silence. */
function floorSignals(flow: Flow, utterances: readonly Utterance[]): Signals {
  const { starts, voices, speakers } = flow;
  const each = measurer(flow);
  const people = speakers.reduce((most, speaker) => Math.max(most, speaker + 1), 0);
  const size = (index: number): number => between(starts, index, index + 1);
  const [words, turns] = [new Float64Array(people), new Float64Array(people)];
  const turnEnds = new Int32Array(speakers.length);
  for (let index = speakers.length - 1; index >= 0; index--) {
    const speaker = at(speakers, index);
    const goesOn = speakers[index + 1] === speaker;
    words[speaker] = at(words, speaker) + size(index);
    turns[speaker] = at(turns, speaker) + Number(!goesOn);
    turnEnds[index] = goesOn ? at(turnEnds, index + 1) : at(starts, index + 1);
  }
  const mostTurns = turns.reduce((most, count) => Math.max(most, count), 1);
  const evenly = new Float64Array(people).fill(1);
  const newcomers = countFresh(voices, people, 700, 'back');
  const leavers = countFresh(voices, people, 700, 'ahead');
  let quietSince: number | null = null;
  const pause = each((index) => {
    const { start, end } = at(utterances, index);
    const seconds = start === null || quietSince === null ? 0 : start - quietSince;
    if (end !== null) quietSince = Math.max(quietSince ?? end, end);
    return Math.log1p(Math.max(0, Math.min(30, seconds)));
  });
  const turnsWithin = (index: number, step: number): number => {
    let count = 0;
    for (let other = index; Math.abs(other - index) < 16; other += step)
      count += Number(speakers[other] === speakers[index] && size(other) > 8);
    return Math.log1p(count);
  };
  const takeover = each(
    (index, start) => size(index) > 0 && between(newcomers, start, start + 1) && turnsWithin(index, 1),
  );
  const handover = each((index, start) => between(leavers, start, start + size(index)) && turnsWithin(index, -1));
  const crowding = sumNear(constant(flow, 1), starts, 40);
  const length = each((index) => Math.log1p(size(index)) / 2);
  return {
    pause,
    pauseBefore: shifted(pause, -1),
    pauseAfter: shifted(pause, 1),
    pausesNear: sumNear(pause, starts, 25).map(Math.log1p),
    sameVoices80: likeness(voices, evenly, starts, 80),
    sameVoices300: likeness(voices, evenly, starts, 300),
    sameVoices900: likeness(voices, rarityOf(voices, people), starts, 900),
    newcomer: each((_, start) => between(newcomers, start, start + 1) > 0),
    newcomerAhead: each((_, start) => between(newcomers, start + 1, start + 70) > 0),
    leaverBehind: each((_, start) => between(leavers, start - 70, start) > 0),
    // Somebody who has been quiet takes over, as each questioner does at a hearing.
    takeover: each((index) => Math.max(takeover[index] ?? 0, takeover[index + 1] ?? 0)),
    handover: each((index) => Math.max(handover[index - 1] ?? 0, handover[index - 2] ?? 0, handover[index - 3] ?? 0)),
    newTurn: each((index) => speakers[index] !== speakers[index - 1]),
    opensMeeting: each((index) => speakers[index] === 0),
    shareOfWords: each((index) => (words[speakers[index] ?? 0] ?? 0) / (voices.length + 1)),
    shareOfTurns: each((index) => (turns[speakers[index] ?? 0] ?? 0) / mostTurns),
    holdsFloor: each((index, start) => {
      let held = 0;
      for (let place = start; place < Math.min(voices.length, start + 60); place += 3)
        held += +(voices[place] === speakers[index]);
      return held;
    }),
    turnLength: each((index, start) => Math.log1p(at(turnEnds, index) - start) / 2),
    length,
    lengthBefore: shifted(length, -1),
    lengthAfter: shifted(length, 1),
    crowding: crowding.map((count) => Math.log(count) / 2),
    place: each((_, start) => start / (voices.length + 1)),
    nearStart: each((_, start) => Math.exp(-start / 150)),
    nearEnd: each((_, start) => Math.exp((start - voices.length) / 150)),
    utteranceLength: constant(flow, Math.round(Math.log(voices.length / speakers.length + 1))),
    meetingLength: constant(flow, Math.round(Math.log2(voices.length + 1))),
  };
}

export function signalsOf(utterances: readonly Utterance[], flow: Flow, speech: Speech): Signals {
  return {
    ...vocabularySignals(flow, speech.terms),
    ...floorSignals(flow, utterances),
    ...addressSignals(flow, utterances, speech),
    ...punctuationSignals(flow, speech),
    ...wordingSignals(flow, utterances, speech),
  };
}
