import type { AskResult } from '@gistree/pipeline';
import type { Passage } from '@gistree/search/schema';
import type { VNode } from 'preact';
import { at, formatClock } from '../../core.ts';
import { CHANNELS, nameOfMeeting } from '../../format.ts';
import { Marked } from '../../parts/marked.tsx';
import { Facts, Section } from '../../parts/page.tsx';
import { Empty, Loaded, Warnings } from '../../parts/states.tsx';
import { rangesOf } from '../../ranges.ts';
import { type Route, wordsHref } from '../../route.ts';
import { useAbilities } from '../../service/abilities.ts';
import { api, post } from '../../service/api.ts';
import { useJson, useResource } from '../../service/resource.ts';
import { keep, useKept } from '../../visit.ts';
import { type Indexed, Indexing, UNTIL_INDEXED } from '../indexing.tsx';

type Asked = Route['query'];

const WISH = 'written answer';
/** Long words, figures and acronyms: enough to guide the eye through a passage. */
const TELLING = /\p{L}{6,}|\p{N}{2,}|\p{Lu}{2,}/gu;

/** In a fixed order and without blanks, so that its address names it. */
const questionOf = ({ q, series, speaker, from, to }: Asked): Asked =>
  Object.fromEntries(Object.entries({ q, series, speaker, from, to }).filter(([, value]) => value));

/** A model is paid, so it answers only the question that the reader has sent, and never one that is being typed. */
export const wishForAnswer = (asked: Asked): void => keep(WISH, api(['ask'], questionOf(asked)));

/** Cues that follow each other from one voice are one turn. */
function turnsOf({ utterances }: Passage): Passage['utterances'] {
  const turns: Passage['utterances'] = [];
  for (const utterance of utterances) {
    const last = turns.at(-1);
    if (last?.speaker === utterance.speaker && last.channel === utterance.channel) last.text += ` ${utterance.text}`;
    else turns.push({ ...utterance });
  }
  return turns;
}

function PassageRow({ passage, words }: { passage: Passage; words: string[] }): VNode {
  const { sessionId, first, last, topic, time } = passage;
  return (
    <li class="row passage">
      <h3>
        <a class="cover" href={wordsHref(sessionId, first, last)} dir="auto">
          {topic}
        </a>
      </h3>
      <Facts of={[<b key="meeting">{nameOfMeeting(passage)}</b>, time !== null && formatClock(time)]} />
      {turnsOf(passage).map(({ index, speaker, channel, text }) => (
        <p key={index} dir="auto">
          {speaker && <bdi class="speaker">{speaker} </bdi>}
          {CHANNELS[channel] && <span class="status">{CHANNELS[channel]}</span>}{' '}
          <Marked text={text} ranges={rangesOf(text, words)} />
        </p>
      ))}
    </li>
  );
}

function Result({ result, question }: { result: AskResult & Indexed; question: string }): VNode {
  const { answer, passages, missing, suggestion, warnings = [] } = result;
  const quotesOf = (number: number): string[] | undefined =>
    answer?.citations.filter(({ passage }) => passage === number).map(({ quote }) => quote);
  return (
    <>
      <Indexing of={result} />
      <Warnings of={warnings} />
      {answer && (
        <section class="cited answer" aria-label="The model’s answer">
          <h2 class="rubric">The model’s answer</h2>
          <p dir="auto">{answer.text}</p>
          <ul class="sequels">
            {answer.citations.map(({ passage, sessionId, utterance, speaker, quote }) => (
              <li key={`${sessionId} ${utterance} ${quote}`}>
                <a href={wordsHref(sessionId, utterance, utterance, [quote])}>
                  [{passage}] {nameOfMeeting(at(passages, passage - 1))}
                </a>
                {speaker && <bdi>, {speaker}</bdi>}: <q dir="auto">{quote}</q>
              </li>
            ))}
          </ul>
        </section>
      )}
      <p class="tally" role="status">
        {suggestion && `Read as “${suggestion}”. `}
        {missing.length > 0 && `These meetings never say: ${missing.join(', ')}.`}
      </p>
      {passages.length ? (
        <Section title="Passages" count={passages.length}>
          <ol class="rows passages">
            {passages.map((passage, index) => (
              <PassageRow
                key={passage.link}
                passage={passage}
                words={quotesOf(index + 1) ?? (suggestion ?? question).match(TELLING) ?? []}
              />
            ))}
          </ol>
        </Section>
      ) : (
        !result.indexing && <Empty title="No passage speaks of that" />
      )}
    </>
  );
}

function Passages({ asked }: { asked: Asked }): VNode {
  return (
    <Loaded from={useJson<AskResult & Indexed>(api(['ask'], asked), UNTIL_INDEXED)}>
      {(result) => <Result result={result} question={asked.q ?? ''} />}
    </Loaded>
  );
}

/** The passages stand in until the model has answered. The server pays once for a question, so Back may ask it again. */
function Written({ asked }: { asked: Asked }): VNode {
  const written = useResource(`answer to ${api(['ask'], asked)}`, () => post<AskResult>(api(['ask']), asked));
  return (
    <>
      <Loaded from={written} waiting="The model is writing an answer…">
        {(result) => <Result result={result} question={asked.q ?? ''} />}
      </Loaded>
      {!written.data && <Passages asked={asked} />}
    </>
  );
}

export function Answer({ query }: Pick<Route, 'query'>): VNode {
  const asked = questionOf(query);
  const address = api(['ask'], asked);
  const [wish, setWish] = useKept(WISH, '');
  const { hasModel, mayWrite } = useAbilities();
  const mayAsk = hasModel && mayWrite;
  const isWritten = mayAsk && wish === address;
  return (
    <div class="measure">
      {mayAsk && !isWritten && (
        <button type="button" class="primary" onClick={() => setWish(address)}>
          Have the model answer
        </button>
      )}
      {!hasModel && (
        <p class="tally">This server has no model to write an answer. These passages fit the question best.</p>
      )}
      {isWritten ? <Written asked={asked} /> : <Passages asked={asked} />}
    </div>
  );
}
