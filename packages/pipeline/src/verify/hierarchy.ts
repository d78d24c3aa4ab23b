import { hasCode, messageOf, parseJson, type Store } from '@gistree/core';
import { checkHierarchy } from '@gistree/hierarchy';
import { z } from 'zod';
import { KEYS } from '../store/keys.ts';
import { type Problem, problemsAt } from './verdict.ts';

/** Checks a stored hierarchy, and that its picture is there and whole. */
export async function checkStoredHierarchy(store: Store, name: string): Promise<Problem[]> {
  const [json, picture] = [await store.get(KEYS.hierarchy(name)), await store.get(KEYS.picture(name))];
  const isWhole = /^<svg .*<\/svg>\s*$/s.test(picture?.bytes.toString() ?? '');
  const problems = problemsAt(
    KEYS.picture(name),
    isWhole ? [] : [picture ? 'it is not a whole SVG picture' : 'it is missing'],
  );
  try {
    const faults = json ? checkHierarchy(parseJson(z.unknown(), json.bytes.toString(), 'it')) : ['it is missing'];
    return [...problemsAt(KEYS.hierarchy(name), faults), ...problems];
  } catch (error) {
    if (!hasCode(error, 'malformed')) throw error;
    return [...problemsAt(KEYS.hierarchy(name), [messageOf(error)]), ...problems];
  }
}
