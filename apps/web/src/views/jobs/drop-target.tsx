import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { type Chosen, fromDrop } from './chosen-files.ts';

interface DropProps {
  /** What a drop will do. */
  words: string;
  /** The first one is used for the target's whole life. */
  onDrop(chosen: Promise<Chosen[]>): void;
}

/** Takes files that are dropped anywhere on the page. A page has one. */
export function DropTarget({ words, onDrop }: DropProps): VNode | null {
  const [isOver, setOver] = useState(false);
  useLayoutEffect(() => {
    const listening = new AbortController();
    function onFiles(
      type: 'dragover' | 'dragleave' | 'drop',
      handle: (event: DragEvent, files: DataTransfer) => void,
    ): void {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        handle(event, event.dataTransfer);
      };
      addEventListener(type, listener, { signal: listening.signal });
    }
    onFiles('dragover', () => setOver(true));
    onFiles('dragleave', ({ relatedTarget }) => setOver(relatedTarget !== null));
    onFiles('drop', (_, files) => {
      setOver(false);
      onDrop(fromDrop(files));
    });
    return () => listening.abort();
  }, []);
  return isOver ? <p class="drop-veil">{words}</p> : null;
}
