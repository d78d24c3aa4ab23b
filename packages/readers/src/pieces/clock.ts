import type { Context } from '../format.ts';

/** `m:ss` or `h:mm:ss`, with an optional fraction, for use inside other patterns. */
export const CLOCK = String.raw`\d{1,4}:\d\d(?::\d\d)?(?:[.,]\d{1,9})?`;

const FIELDS = /^(?:(\d{1,4}):)?(\d{1,4}):(\d{1,2})(?:[.,:](\d{1,9}))?$/;

export const toMilliseconds = (seconds: number): number => Math.round(seconds * 1000) / 1000;

/** Older Teams files pad no field, not even the last, which then counts milliseconds: `0:0:2.40` is 2.040 s. */
export const isUnpadded = (clock: string): boolean => /^\d+:(?:\d:\d\d?|\d\d:\d)\./.test(clock);

/** `Number` is slow on a string that it has not met before. */
function valueOfDigits(digits = ''): number {
  let value = 0;
  for (let index = 0; index < digits.length; index++) value = 10 * value + digits.charCodeAt(index) - 48;
  return value;
}

/** Seconds, or null for what is not a clock. */
export function parseClock(clock: string | undefined, unpadded = false): number | null {
  const fields = clock ? FIELDS.exec(clock.trim()) : null;
  if (!fields) return null;
  const fraction = fields[4] ?? '0';
  const part = valueOfDigits(fraction) / (unpadded ? 1000 : 10 ** fraction.length);
  const whole = valueOfDigits(fields[1]) * 3600 + valueOfDigits(fields[2]) * 60 + valueOfDigits(fields[3]);
  return toMilliseconds(whole + part);
}

/** No recording has its first words six hours in, so such a clock is the one on the wall. */
export const isTimeOfDay = (firstSeconds: number | null): boolean => firstSeconds !== null && firstSeconds >= 6 * 3600;

/** `place` is 'Line 6' or 'Entry 2'. */
export function warnIfReversed(times: { start?: unknown; end?: unknown }, place: string, { warnings }: Context): void {
  const { start, end } = times;
  if (typeof start === 'number' && typeof end === 'number' && end < start)
    warnings.push(`${place}: it ends before it starts; its speech is kept, without the end.`);
}

const ZOOM_FOLDER = /(?:^|\/)\d{4}-\d\d-\d\d (\d\d)\.(\d\d)\.(\d\d) [^/]*\/[^/]+$/;
const DAY = 86_400;

/** Seconds into the meeting for a time of day, where the file is still in the folder that Zoom named for its start. */
export function sinceZoomStarted(timeOfDay: string | undefined, { path }: Context): number | null {
  const started = parseClock(ZOOM_FOLDER.exec(path)?.slice(1).join(':'));
  const [, clock, half] = /(\d\d?:\d\d:\d\d)(?: ([AP])M)?/.exec(timeOfDay ?? '') ?? [];
  const time = parseClock(clock);
  if (started === null || time === null) return null;
  const seconds = ((half ? (time % (DAY / 2)) + (half === 'P' ? DAY / 2 : 0) : time) - started + DAY) % DAY;
  return seconds < DAY / 2 ? seconds : null;
}
