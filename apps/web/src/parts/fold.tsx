import type { ComponentChildren, VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { useKept } from '../visit.ts';

interface FoldProps {
  /** Unique on the page. */
  name: string;
  summary: ComponentChildren;
  class: string;
  startsOpen?: boolean;
  children: ComponentChildren;
}

/** A `details` that stays as the reader left it. */
export function Fold({ name, summary, startsOpen = false, children, ...rest }: FoldProps): VNode {
  // What has opened by itself does not close under the reader's hands.
  const wasOpen = useRef(false);
  wasOpen.current ||= startsOpen;
  const [isOpen, setOpen] = useKept(`fold ${name}`, wasOpen.current);
  function toggle(event: Event): void {
    event.preventDefault();
    setOpen(!isOpen);
  }
  return (
    <details {...rest} open={isOpen}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is a button, and its keys click it too */}
      <summary onClick={toggle}>{summary}</summary>
      {children}
    </details>
  );
}
