import { useState } from 'preact/hooks';

export interface Task {
  isRunning: boolean;
  error: unknown;
  /** Does nothing while the last work is still running. */
  run(work: () => Promise<unknown>): void;
}

/** Something that the reader asked for, with its failure kept to be shown. */
export function useTask(): Task {
  const [state, setState] = useState<Omit<Task, 'run'>>({ isRunning: false, error: undefined });
  function run(work: () => Promise<unknown>): void {
    if (state.isRunning) return;
    setState({ isRunning: true, error: undefined });
    work().then(
      () => setState({ isRunning: false, error: undefined }),
      (error) => setState({ isRunning: false, error }),
    );
  }
  return { ...state, run };
}
