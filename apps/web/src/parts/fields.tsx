import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { amendQuery, type Route } from '../route.ts';

const TYPING_MILLISECONDS = 200;

interface FilterProps {
  label: string;
  /** The parameter of the page's address that it shows and sets. */
  name: string;
  query: Route['query'];
}

/** What is typed reaches the address after a pause. */
export function Filter({
  label,
  name,
  query,
  type = 'text',
  placeholder,
  takesFocus,
}: FilterProps & { type?: 'text' | 'search' | 'date'; placeholder?: string; takesFocus?: boolean }): VNode {
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<number | undefined>(undefined);
  const value = query[name] ?? '';
  useEffect(() => {
    if (input.current && timer.current === undefined && input.current.value !== value) input.current.value = value;
  }, [value]);
  useEffect(() => {
    if (takesFocus) input.current?.focus();
    return () => clearTimeout(timer.current);
  }, []);

  function onInput(): void {
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => {
      timer.current = undefined;
      if (input.current?.isConnected) amendQuery({ [name]: input.current.value });
    }, TYPING_MILLISECONDS);
  }
  const kind = type === 'date' ? ({ type, max: '9999-12-31' } as const) : { type: type as 'text', placeholder };
  return (
    <label class={`field ${type} ${value ? '' : 'unset'}`}>
      <span>{label}</span>
      <input ref={input} name={name} {...kind} autocomplete="off" onInput={onInput} />
    </label>
  );
}

export const isBackwards = ({ from, to }: Route['query']): boolean => Boolean(from && to && from > to);

export function Period({ query }: Pick<FilterProps, 'query'>): VNode {
  return (
    <>
      <div class="period">
        <Filter label="From" name="from" type="date" query={query} />
        <Filter label="To" name="to" type="date" query={query} />
      </div>
      {isBackwards(query) && (
        <p class="notice warn" role="alert">
          The period ends before it starts, so nothing is in it.{' '}
          <button type="button" class="link" onClick={() => amendQuery({ from: query.to, to: query.from })}>
            Swap the days
          </button>
        </p>
      )}
    </>
  );
}

export function Options({ of }: { of: Record<string, string> }): VNode {
  return (
    <>
      {Object.entries(of).map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </>
  );
}

export function Choice({ label, name, query, of }: FilterProps & { of: Record<string, string> }): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <select value={query[name] ?? ''} onChange={({ currentTarget }) => amendQuery({ [name]: currentTarget.value })}>
        <Options of={of} />
      </select>
    </label>
  );
}

/** Handles a form in the page, and gives its text fields by name. */
export const onSubmit =
  (handle: (fields: Record<string, string | undefined>) => void) =>
  (event: Event): void => {
    event.preventDefault();
    const entries = [...new FormData(event.currentTarget as HTMLFormElement)];
    handle(Object.fromEntries(entries.map(([name, value]) => [name, String(value)])));
  };
