import { MS_PER_DAY } from "../../bundle/variants/spellings";

/** A day that a text names. `year` is absent in "3 May". */
export interface Day {
  year?: number;
  month: number;
  day: number;
}

export interface DateMention {
  spelled: string;
  /** Two readings where day and month could be either way round. */
  readings: Day[];
}

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const MONTH = `(?<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\\.?`;
const DAY = String.raw`(?<day>\d{1,2})(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?:,?[ -](?<year>\d{4}))?`;
const SPELLINGS = [
  String.raw`(?<year>\d{4})[-/.:](?<month>\d{1,2})[-/.:](?<day>\d{1,2})`,
  String.raw`(?<year>(?:19|20)\d\d)(?<month>\d\d)(?<day>\d\d)`,
  String.raw`(?<day>\d{1,2})(?<either>[-/.])(?<month>\d{1,2})\k<either>(?<year>\d{4})`,
  String.raw`\b${DAY}[ -](?:of )?${MONTH}(?![a-z])${YEAR}`,
  String.raw`\b${MONTH} ${DAY}${YEAR}`,
].map((spelling) => new RegExp(String.raw`(?<![\d.])${spelling}(?!\d)`, "gi"));

const isDay = ({ month, day }: Day): boolean => month >= 1 && month <= 12 && day >= 1 && day <= 31;

export function datesIn(text: string): DateMention[] {
  const mentions: DateMention[] = [];
  if (!/\d/.test(text)) return mentions;
  let rest = text;
  for (const spelling of SPELLINGS) {
    for (const { 0: spelled, groups = {} } of rest.matchAll(spelling)) {
      const month = Number(groups.month) || MONTHS.indexOf(groups.month?.slice(0, 3).toLowerCase() ?? "") + 1;
      const read: Day = { year: groups.year ? Number(groups.year) : undefined, month, day: Number(groups.day) };
      const readings = [read, ...(groups.either ? [{ ...read, month: read.day, day: read.month }] : [])].filter(isDay);
      if (readings.length === 0) continue;
      mentions.push({ spelled, readings });
      rest = rest.replace(spelled, " ");
    }
  }
  return mentions;
}

/** The ways that programs count time: units in a day, and the count on 1 January 1970. */
const CALENDARS = [
  { perDay: 1, atUnixEpoch: 25_569 }, // spreadsheets
  { perDay: 1, atUnixEpoch: 719_163 }, // days of the common era
  { perDay: 1, atUnixEpoch: 2_440_588 }, // Julian days
  { perDay: 86_400, atUnixEpoch: 0 },
  { perDay: 86_400e3, atUnixEpoch: 0 },
  { perDay: 86_400e6, atUnixEpoch: 0 },
  { perDay: 86_400e9, atUnixEpoch: 0 },
  { perDay: 86_400e6, atUnixEpoch: 11_644_473_600e6 }, // microseconds since 1601
];

/** The days, from 1990 to 2100, that a count could stand for. */
export function daysCountedBy(count: number): Day[] {
  return CALENDARS.flatMap(({ perDay, atUnixEpoch }) => {
    const date = new Date(((count - atUnixEpoch) / perDay) * MS_PER_DAY);
    const year = date.getUTCFullYear();
    return year >= 1990 && year <= 2100 ? [{ year, month: date.getUTCMonth() + 1, day: date.getUTCDate() }] : [];
  });
}

export function sameDay(left: Day, right: Day): boolean {
  const sameYear = left.year === undefined || right.year === undefined || left.year === right.year;
  return sameYear && left.month === right.month && left.day === right.day;
}

const DAYS_AROUND_A_SESSION = 1.5;

/** Whether a day can be that of the session at `at`, in any time zone. */
export function isDayOf(at: number | undefined, { year, month, day }: Day): boolean {
  if (at === undefined) return false;
  const noon = Date.UTC(year ?? new Date(at).getUTCFullYear(), month - 1, day, 12);
  return Math.abs(noon - at) < DAYS_AROUND_A_SESSION * MS_PER_DAY;
}
