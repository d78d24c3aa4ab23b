import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { at, floorIndex } from '../../core.ts';
import { counted, percent } from '../../format.ts';
import { Facts, Section } from '../../parts/page.tsx';
import { go, meetingHref } from '../../route.ts';
import { isSure, Speaker } from './items.tsx';
import { axisOf, lanesOf, SLICES } from './lanes.ts';
import type { Reading } from './reading.ts';

const MOST_LANES = 9;
const MOST_NUMBERED = 40;
const TICKS = [0, 0.25, 0.5, 0.75, 1];

const barsOf = (lane: number[]): string =>
  lane
    .map((share, slice) => (share ? `M${slice + 0.5} ${(1 - Math.max(share, 0.08)) / 2}v${Math.max(share, 0.08)}` : ''))
    .join('');

/** A picture for the eye and the pointer. The list below it says the same to the keyboard and the screen reader. */
function Chart({ reading }: { reading: Reading }): VNode {
  const { record, placeOf } = reading;
  const { sessionId, utterances, topics } = record;
  const voices = [...reading.voices.values()];
  const named = voices.length > MOST_LANES ? voices.slice(0, MOST_LANES - 1) : voices;
  const axis = useMemo(() => axisOf(utterances), [utterances]);
  const lanes = useMemo(() => {
    const ranks = new Map(named.map(({ name }, rank) => [name, rank]));
    const count = Math.min(voices.length, MOST_LANES);
    return lanesOf(utterances, axis, count, (speaker) => ranks.get(speaker) ?? named.length).map(barsOf);
  }, [axis]);
  const [pointed, setPointed] = useState<number | null>(null);

  const utteranceAt = (share: number): number => Math.min(floorIndex(axis.edges, share), utterances.length - 1);
  function utteranceUnder({ currentTarget, clientX }: MouseEvent): number {
    const { left, width } = (currentTarget as HTMLElement).getBoundingClientRect();
    return utteranceAt((clientX - left) / width);
  }
  const pointer = {
    onPointerMove: (event: MouseEvent) => setPointed(utteranceUnder(event)),
    onPointerLeave: () => setPointed(null),
    onClick: (event: MouseEvent) => go(meetingHref(sessionId, { u: utteranceUnder(event) })),
  };
  const topic = pointed === null ? undefined : topics.find(({ last }) => last >= pointed);
  const marks = { Decisions: record.decisions.filter(isSure), 'Action items': record.actionItems.filter(isSure) };

  return (
    <figure class="chart">
      <div class="lanes" role="img" aria-label="Who spoke when, under the topics that are listed below">
        <span>Topics</span>
        <div class="track band" {...pointer}>
          {topics.map((each, index) => (
            <span
              key={each.first}
              class={each === topic ? 'pointed' : ''}
              style={{ width: percent(at(axis.edges, each.last + 1) - at(axis.edges, each.first)) }}
            >
              {topics.length <= MOST_NUMBERED && <i>{index + 1}</i>}
            </span>
          ))}
        </div>
        {lanes.map((bars, rank) => {
          const voice = named[rank];
          return [
            <span key={`name ${rank}`}>
              {voice ? <Speaker name={voice.name} reading={reading} /> : counted(voices.length - rank, 'other')}
            </span>,
            <div key={rank} class={`track ${voice?.colour ?? 'voice'}`} {...pointer}>
              <svg viewBox={`0 0 ${SLICES} 1`} preserveAspectRatio="none" aria-hidden="true">
                <path d={bars} />
              </svg>
            </div>,
          ];
        })}
        {Object.entries(marks).map(
          ([label, items]) =>
            items.length > 0 && [
              <span key={`name ${label}`}>{label}</span>,
              <div key={label} class="track dots" {...pointer}>
                {items.map(({ id, evidence }) => (
                  <i key={id} style={{ left: percent(at(axis.edges, at(evidence, 0).utterance)) }} />
                ))}
              </div>,
            ],
        )}
        <div class="ticks place">
          {TICKS.map((share) => (
            <span key={share}>{placeOf(utteranceAt(share))}</span>
          ))}
        </div>
      </div>
      <figcaption>
        {pointed === null
          ? `${axis.isTimed ? '' : 'There are no times, so width is the amount said. '}Choose a spot to read from there.`
          : `${placeOf(pointed)} · ${topic?.title}`}
      </figcaption>
    </figure>
  );
}

export function Timeline({ reading }: { reading: Reading }): VNode {
  const { sessionId, topics, utterances } = reading.record;
  function leadersOf(first: number, last: number): string[] {
    const said = new Map<string, number>();
    for (const { speaker, text } of utterances.slice(first, last + 1))
      if (speaker !== null) said.set(speaker, (said.get(speaker) ?? 0) + text.length);
    return [...said].sort(([, a], [, b]) => b - a).map(([name]) => name);
  }
  return (
    <>
      <Chart reading={reading} />
      <Section title="Topics" count={topics.length}>
        <ol class="rows measure">
          {topics.map(({ title, summary, first, last }, index) => {
            const leaders = leadersOf(first, last);
            const names = leaders.slice(0, 3).map((name) => <Speaker key={name} name={name} reading={reading} />);
            return (
              <li key={first} class="row dated">
                <span class="day">
                  <b>{index + 1}</b> {reading.placeOf(first)}
                </span>
                <div>
                  <h3>
                    <a class="cover" href={meetingHref(sessionId, { u: first })} dir="auto">
                      {title}
                    </a>
                  </h3>
                  <p dir="auto">{summary}</p>
                  <Facts of={[...names, leaders.length > 3 && counted(leaders.length - 3, 'other')]} />
                </div>
              </li>
            );
          })}
        </ol>
      </Section>
    </>
  );
}
