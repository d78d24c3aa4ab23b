export interface Problem {
  /** The file, packet or meeting. */
  path: string;
  message: string;
}

export interface Verdict {
  kind: 'archive' | 'packet' | 'tree' | 'dialogue' | 'hierarchy';
  /** How many meetings, or other things, were looked at. */
  checked: number;
  faults: Problem[];
  warnings: Problem[];
}

export const problemsAt = (path: string, messages: Iterable<string>): Problem[] =>
  Array.from(messages, (message) => ({ path, message }));
