import type { ComponentChildren, VNode } from 'preact';
import { messageOf } from '../core.ts';
import { inWords } from '../format.ts';
import { forReaders } from '../messages.ts';
import { isMissing } from '../service/api.ts';
import type { Page as PageOf, Resource } from '../service/resource.ts';
import { Fold } from './fold.tsx';
import { Page } from './page.tsx';
import { Problem } from './problem.tsx';

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <p class="empty-title">{title}</p>
      {children && <p>{children}</p>}
    </div>
  );
}

export function Warnings({ of }: { of: readonly string[] }): VNode | null {
  if (!of.length) return null;
  return (
    <Fold
      name="warnings"
      class="notice warn"
      startsOpen={of.length <= 3}
      summary={of.length === 1 ? 'Warning' : `${of.length} warnings`}
    >
      <ul>
        {of.map((warning) => (
          <li key={warning}>{forReaders(warning)}</li>
        ))}
      </ul>
    </Fold>
  );
}

interface LoadedProps<T> {
  from: Resource<T>;
  /** Shown instead of an error when the server has no such thing. */
  missing?: VNode;
  waiting?: string;
  children(data: T): ComponentChildren;
}

/** What was loaded, or why it was not. Data that could not be refreshed stays, under the reason. */
export function Loaded<T>({
  from: { data, error, isStale, reload },
  missing,
  waiting = 'Loading…',
  children,
}: LoadedProps<T>): VNode {
  if (missing && isMissing(error)) return missing;
  return (
    <>
      <Problem error={error} retry={reload} />
      {data !== undefined && children(data)}
      {(data === undefined || isStale) && !error && (
        <p class={isStale ? 'loading over' : 'loading'} role="status">
          {waiting}
        </p>
      )}
    </>
  );
}

/** A whole page about one thing, which has no title until the thing is there. */
export function LoadedPage<T>({ what, back, ...props }: LoadedProps<T> & { what: string; back: string }): VNode {
  const { data, error, reload } = props.from;
  if (data !== undefined || !error) return <Loaded {...props} />;
  return (
    <Page title={isMissing(error) ? `No such ${what}` : `This ${what} could not be loaded`}>
      <Problem error={isMissing(error) ? messageOf(error) : error} retry={reload} />
      <a href={back}>Back to the list</a>
    </Page>
  );
}

export function More({ of }: { of: Resource<PageOf<unknown>> & { more(): void } }): VNode | null {
  if (!of.data?.next || of.isStale) return null;
  return (
    <button type="button" class="more" onClick={of.more}>
      Show more
    </button>
  );
}

const TONES: Record<string, string> = {
  completed: 'good',
  converged: 'good',
  running: 'busy',
  in_progress: 'busy',
  partial: 'warn',
  cut_short: 'warn',
  needs_input: 'warn',
  failed: 'bad',
  done: 'good',
  seems_done: 'good',
  seems_reversed: 'warn',
  overdue: 'bad',
};

export function Status({ of }: { of: string }): VNode {
  return <span class={`status ${TONES[of.toLowerCase()] ?? ''}`}>{inWords(of)}</span>;
}
