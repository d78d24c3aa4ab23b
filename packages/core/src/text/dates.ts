const ZONED = /T.*(?:Z|[+-]\d\d:\d\d)$/;

const pad = (number: number): string => String(number).padStart(2, '0');

export function isTimeZone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return true;
  } catch {
    return false;
  }
}

const clocks = new Map<string, Intl.DateTimeFormat>();

function minutesAhead(instant: number, timeZone: string): number {
  if (timeZone === 'UTC') return 0;
  const clock = clocks.get(timeZone) ?? new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  clocks.set(timeZone, clock);
  const [, sign = '+', hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(clock.format(instant)) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}

/** The same instant on the clocks of `timeZone`. A date without a zone is kept as written. */
export function inTimeZone(date: string, timeZone: string): string {
  if (!ZONED.test(date)) return date;
  const instant = Date.parse(date);
  const ahead = minutesAhead(instant, timeZone);
  const offset = `${ahead < 0 ? '-' : '+'}${pad(Math.floor(Math.abs(ahead) / 60))}:${pad(Math.abs(ahead) % 60)}`;
  return new Date(instant + ahead * 60_000).toISOString().slice(0, 19) + (ahead ? offset : 'Z');
}

/** The day on which people met, by their own clocks: the date's offset tells it, and `timeZone` only where that is UTC. */
export const localDayOf = (date: string, timeZone: string): string =>
  (/(?:Z|[+-]00:00)$/.test(date) ? inTimeZone(date, timeZone) : date).slice(0, 10);

/** A place in a recording: '4:07', or '1:02:31' after an hour. */
export function formatClock(seconds: number): string {
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(whole % 60)}`;
}

/** A length for people, such as 1 h 31 min. */
export function formatLength(seconds: number): string {
  const minutes = Math.max(1, Math.round(seconds / 60));
  const parts = [minutes >= 60 && `${Math.floor(minutes / 60)} h`, minutes % 60 > 0 && `${minutes % 60} min`];
  return parts.filter(Boolean).join(' ');
}

/** A length as HH:MM. Anything said at all takes at least a minute. */
export function formatDuration(seconds: number): string {
  const minutes = Math.max(1, Math.round(seconds / 60));
  return `${pad(Math.floor(minutes / 60))}:${pad(minutes % 60)}`;
}
