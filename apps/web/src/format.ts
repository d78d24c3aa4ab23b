const LOCALE = 'en-GB';
const numbers = new Intl.NumberFormat(LOCALE);

export const formatNumber = (number: number): string => numbers.format(number);

export const counted = (number: number, one: string, many = `${one}s`): string =>
  `${formatNumber(number)}\u00a0${number === 1 ? one : many}`;

export const percent = (share: number): string => `${(share * 100).toFixed(3)}%`;

/** Shows the day with which a text starts, as written: no zone moves it. Any other text is kept. */
function dayFormat(options: Intl.DateTimeFormatOptions): (text: string) => string {
  const format = new Intl.DateTimeFormat(LOCALE, { ...options, timeZone: 'UTC' });
  return (text) => {
    const time = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text.slice(0, 10)) : Number.NaN;
    return Number.isNaN(time) ? text : format.format(time);
  };
}

export const formatDay = dayFormat({ day: 'numeric', month: 'short', year: 'numeric' });
export const formatFullDay = dayFormat({ dateStyle: 'full' });
export const formatMonth = dayFormat({ month: 'long', year: 'numeric' });
export const formatWeekday = dayFormat({ weekday: 'short' });

/** A session id holds the time of day in the archive's zone, or 00-00 when it is unknown. */
export function timeOfSession(sessionId: string): string | null {
  const time = sessionId.slice(11, 16).replace('-', ':');
  return time === '00:00' ? null : time;
}

const moments = new Intl.DateTimeFormat(LOCALE, { dateStyle: 'medium', timeStyle: 'short' });

/** An instant, on the reader's clock. */
export const formatMoment = (instant: string): string =>
  Number.isNaN(Date.parse(instant)) ? instant : moments.format(Date.parse(instant));

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** `needs_input` and `IN_PROGRESS` as people write them. */
export const inWords = (name: string): string => capitalised(name.toLowerCase().replaceAll('_', ' '));

/** An older hierarchy has only its name, which is its subject's slug and a short hash. */
export const subjectOf = (name: string, subject?: string): string =>
  subject ?? inWords(name.replace(/-[\da-f]{8}$/, '').replaceAll('-', ' '));

interface Named {
  sessionId: string;
  title: string;
  series?: string | null;
}

/** Its series, unless its title says that already. */
export const seriesBeside = ({ title, series }: Named): string | null =>
  series && !title.toLowerCase().includes(series.toLowerCase()) ? series : null;

/** Many meetings share a title, so one is named with its day and its series. */
export function nameOfMeeting(meeting: Named): string {
  const { sessionId, title } = meeting;
  const [time, series] = [timeOfSession(sessionId), seriesBeside(meeting)];
  return `${title}, ${formatDay(sessionId)}${time ? ` ${time}` : ''}${series ? ` (${series})` : ''}`;
}

export const CHANNELS = { talk: null, chat: 'Chat', notes: 'Notes' };

/** On the reader's calendar, as YYYY-MM-DD. */
export const today = (): string =>
  new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
