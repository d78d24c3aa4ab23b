import type { People } from '@gistree/pipeline';
import type { VNode } from 'preact';
import { capitalised } from '../../format.ts';
import { Problem } from '../../parts/problem.tsx';
import { personHref } from '../../route.ts';
import { api, post } from '../../service/api.ts';
import { forgetAnswers } from '../../service/resource.ts';
import { useTask } from '../../service/task.ts';

/** A merge keeps the first name. */
export async function rule(action: 'merge' | 'split', names: string[]): Promise<People> {
  const concerned = await post<People>(api(['people', action]), { names, by: 'viewer' });
  forgetAnswers();
  return concerned;
}

/** A label such as "Speaker 1" ends in its meeting's id. */
export const shownName = (name: string): string => name.replace(/@(\d{4}-\d\d-\d\d)-\S+$/, ', $1');

export function Suggestions({ of, onRuled }: { of: People['suggestions']; onRuled(answer: People): void }): VNode {
  const task = useTask();
  const settle = (action: 'merge' | 'split', names: string[]) => () =>
    task.run(() => rule(action, names).then(onRuled));
  return (
    <>
      <Problem error={task.error} />
      <ul class="suggestions">
        {of.map(({ names, reason }) => (
          <li key={names.join()}>
            <p>
              {names.map((name, index) => [
                index > 0 && ' and ',
                <a key={name} href={personHref(name)} dir="auto">
                  {name}
                </a>,
              ])}
            </p>
            <p class="none">{capitalised(reason)}</p>
            <div class="tools">
              <button type="button" onClick={settle('merge', names)}>
                One person
              </button>
              <button type="button" onClick={settle('split', names)}>
                Different people
              </button>
            </div>
          </li>
        ))}
      </ul>
    </>
  );
}
