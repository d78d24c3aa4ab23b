import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { messageOf } from '../core.ts';
import { forReaders } from '../messages.ts';

interface Failure {
  message: string;
  retry(): void;
  show(isShown: boolean): void;
}

/** The loads that have failed. One outage fails all those of a page, and is told once. */
const failures = new Set<Failure>();
const alike = (message: string): Failure[] => [...failures].filter((failure) => failure.message === message);

function Banner({ message, button, onClick }: { message: string; button?: string; onClick?(): void }): VNode {
  return (
    <div class="notice bad" role="alert">
      <p>{forReaders(message)}</p>
      {button && (
        <button type="button" onClick={onClick}>
          {button}
        </button>
      )}
    </div>
  );
}

function FailedLoad({ message, retry }: Omit<Failure, 'show'>): VNode | null {
  const [isShown, show] = useState(false);
  useLayoutEffect(() => {
    const failure = { message, retry, show };
    failures.add(failure);
    show(alike(message).length === 1);
    return () => {
      failures.delete(failure);
      alike(message)[0]?.show(true);
    };
  }, [message]);
  function retryAll(): void {
    for (const failure of alike(message)) failure.retry();
  }
  return isShown ? <Banner message={message} button="Try again" onClick={retryAll} /> : null;
}

/** A string is a standing fact. An error is something that just happened, and can be tried again or else dismissed. */
export function Problem({ error, retry }: { error: unknown; retry?: (() => void) | undefined }): VNode | null {
  const [dismissed, dismiss] = useState<unknown>(null);
  if (!error || error === dismissed) return null;
  if (typeof error === 'string') return <Banner message={error} />;
  if (retry) return <FailedLoad message={messageOf(error)} retry={retry} />;
  return <Banner message={messageOf(error)} button="Dismiss" onClick={() => dismiss(error)} />;
}
