import type { Mark } from '@gistree/pipeline';
import type { TrackedItem } from '@gistree/search/schema';
import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { formatMoment } from '../../format.ts';
import { onSubmit } from '../../parts/fields.tsx';
import { Problem } from '../../parts/problem.tsx';
import { api, post } from '../../service/api.ts';
import { forgetAnswers } from '../../service/resource.ts';
import { type Task, useTask } from '../../service/task.ts';

export interface Marking {
  item: TrackedItem;
  task: Task;
  mark(change: Mark, then?: () => void): void;
}

/** An item as its marks leave it. It stays in its list until that is next loaded, so a slip can be undone. */
export function useMarking(given: TrackedItem): Marking {
  const [marked, setMarked] = useState<TrackedItem | null>(null);
  const task = useTask();
  const item = marked && marked.changes.length > given.changes.length ? { ...given, ...marked } : given;
  function mark(change: Mark, then?: () => void): void {
    task.run(async () => {
      setMarked(await post<TrackedItem>(api(['actions', given.key]), { ...change, by: 'viewer' }, 'PATCH'));
      forgetAnswers();
      then?.();
    });
  }
  return { item, task, mark };
}

export const hasDay = ({ due }: Pick<TrackedItem, 'due'>): boolean => /^\d{4}-\d\d-\d\d/.test(due ?? '');

export function Tick({ item, mark }: Marking): VNode {
  const isDone = item.status === 'done';
  return (
    <label class="tick">
      <input
        type="checkbox"
        aria-label={`Done: ${item.text}`}
        checked={isDone}
        onChange={() => mark({ status: isDone ? 'open' : 'done' })}
      />
    </label>
  );
}

function Correction({ item, mark, close }: Marking & { close(): void }): VNode {
  const before = {
    owner: item.owner ?? '',
    due: hasDay(item) ? String(item.due).slice(0, 10) : '',
    note: item.note ?? '',
  };
  const last = item.changes.at(-1);
  // Only what was changed is sent, so a due date in words is not lost to an empty field.
  function save(fields: Record<string, string | undefined>): void {
    const changed = Object.entries(before).flatMap(([name, old]) => {
      const value = fields[name]?.trim() ?? old;
      return value === old ? [] : [[name, value || null]];
    });
    if (changed.length) mark(Object.fromEntries(changed), close);
    else close();
  }
  return (
    <form class="filters correction" onSubmit={onSubmit(save)}>
      <label class="field">
        <span>Whose it is</span>
        <input name="owner" defaultValue={before.owner} maxLength={300} autocomplete="off" />
      </label>
      {item.kind === 'action' && (
        <label class="field">
          <span>Due on</span>
          <input name="due" type="date" max="9999-12-31" defaultValue={before.due} />
        </label>
      )}
      <label class="field search">
        <span>Note</span>
        <input name="note" defaultValue={before.note} maxLength={1000} autocomplete="off" />
      </label>
      <button type="submit" class="primary">
        Save
      </button>
      {last && (
        <p class="tally">
          Last changed on {formatMoment(last.at)}, by {last.by}.
        </p>
      )}
    </form>
  );
}

export function MarkTools(marking: Marking): VNode {
  const { item, task, mark } = marking;
  const [isCorrecting, setCorrecting] = useState(false);
  const [isDismissed, text] = [item.status === 'dismissed', useId()];
  return (
    <>
      <div class="item-tools">
        <span id={text} hidden>
          {item.text}
        </span>
        <button
          type="button"
          class="link"
          aria-describedby={text}
          aria-expanded={isCorrecting}
          onClick={() => setCorrecting(!isCorrecting)}
        >
          Correct
        </button>
        <button
          type="button"
          class="link"
          aria-describedby={text}
          onClick={() => mark({ status: isDismissed ? 'open' : 'dismissed' })}
        >
          {isDismissed ? 'Restore' : 'Dismiss'}
        </button>
      </div>
      {isCorrecting && <Correction {...marking} close={() => setCorrecting(false)} />}
      <Problem error={task.error} />
    </>
  );
}
