// A row's id is its meeting's day, the meeting's number in that day, and its own number in the meeting. So ids sort by
// date, and a period or a meeting is a range of ids, which every table can seek.
export const ROW_BITS = 20n;
const MEETING_BITS = 20n;
const DAYS_BEFORE_1970 = 719_528;

export const LAST_ROW = (1n << ROW_BITS) - 1n;

const dayStart = (day: string): bigint =>
  BigInt(Date.parse(day) / 86_400_000 + DAYS_BEFORE_1970) << (ROW_BITS + MEETING_BITS);

export function rowsOfDays(from = '0000-01-01', to = '9999-12-31'): [bigint, bigint] {
  return [dayStart(from), dayStart(to) + (1n << (ROW_BITS + MEETING_BITS)) - 1n];
}

export const baseOfMeeting = (meeting: number): bigint => BigInt(meeting) << ROW_BITS;

export const baseOf = (row: bigint): bigint => row & ~LAST_ROW;
