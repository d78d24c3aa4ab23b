import type { Topic } from '@gistree/core';
import type { VNode } from 'preact';
import { meetingHref } from '../../route.ts';
import type { Reading } from './reading.ts';

export function TopicLinks({ topics, reading }: { topics: Topic[]; reading: Reading }): VNode {
  return (
    <ol class="topic-links">
      {topics.map(({ title, first }) => (
        <li key={first}>
          <a href={meetingHref(reading.record.sessionId, { u: first })}>
            <span dir="auto">{title}</span> <span class="place">{reading.placeOf(first)}</span>
          </a>
        </li>
      ))}
    </ol>
  );
}
