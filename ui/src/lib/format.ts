// Locale-aware formatting of numbers, sizes and times, and escaping of untrusted text.

import { appearance } from "./appearance.svelte";
import { DIGIT_GROUPING, t } from "./i18n";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

// Constructing an `Intl` formatter is much slower than using one, and long lists format thousands of values.
const formatters = new Map<string, unknown>();

function getFormatter<F, O>(
  Constructor: new (locale: string, options: O) => F,
  options: O,
  locale = appearance.locale,
): F {
  const key = Constructor.name + locale + JSON.stringify(options);
  if (!formatters.has(key)) formatters.set(key, new Constructor(locale, options));
  return formatters.get(key) as F;
}

// The next four functions mirror `number.rs` in the crate `text`. Both are tested on its `tests/number-formats.txt`.

export function formatNumber(value: number, options: Intl.NumberFormatOptions = {}): string {
  return getFormatter(Intl.NumberFormat, { ...DIGIT_GROUPING, ...options }, appearance.numberLocale).format(value);
}

/** Example: `1.2M`. */
export function formatCompactNumber(value: number): string {
  const formatInUnit = (key: string, unitSize: number) =>
    t(key, { amount: formatNumber(Math.round((value * 10) / unitSize) / 10) });
  if (value < 10_000) return formatNumber(value);
  if (value < 999_950) return formatInUnit("number-thousands", 1e3);
  return value < 999_950_000 ? formatInUnit("number-millions", 1e6) : formatInUnit("number-billions", 1e9);
}

export function formatPercent(ratio: number): string {
  return `${Math.round(ratio * 100)}%`;
}

/** A positive amount is never displayed as zero. */
export function formatDollars(usd: number): string {
  const cents = Math.round(usd * 100);
  if (usd > 0 && cents === 0) return `< ${formatDollars(0.01)}`;
  return t("number-usd", { amount: formatNumber(cents / 100, { minimumFractionDigits: 2 }) });
}

export function formatBytes(size: number): string {
  const units = ["B", "kB", "MB", "GB", "TB"];
  // From 999.95, a value would round to 1000 of the smaller unit.
  let power = 0;
  while (size / 1000 ** power >= 999.95 && power < units.length - 1) power++;
  return `${formatNumber(size / 1000 ** power, { maximumFractionDigits: 1 })} ${units[power]}`;
}

/** Uses at most two units. Example: `2 h 5 min`. */
export function formatDuration(ms: number): string {
  const formatTwoUnits = (majorMs: number, majorUnit: string, minorMs: number, minorUnit: string) => {
    const minorCount = Math.floor((ms % majorMs) / minorMs);
    return `${Math.floor(ms / majorMs)} ${majorUnit}` + (minorCount ? ` ${minorCount} ${minorUnit}` : "");
  };
  if (ms >= HOUR) return formatTwoUnits(HOUR, "h", MINUTE, "min");
  if (ms >= MINUTE) return formatTwoUnits(MINUTE, "min", SECOND, "s");
  if (Math.round(ms / SECOND) === 60) return "1 min";
  if (ms > 0 && Math.round(ms) < SECOND) return `${Math.round(ms)} ms`;
  return `${formatNumber(Math.max(ms, 0) / SECOND, { maximumFractionDigits: ms < 10 * SECOND ? 1 : 0 })} s`;
}

export function formatDate(timestamp: number): string {
  return getFormatter(Intl.DateTimeFormat, { dateStyle: "medium" }).format(timestamp);
}

export function formatTime(timestamp: number): string {
  return getFormatter(Intl.DateTimeFormat, { timeStyle: "medium" }).format(timestamp);
}

export function formatDateTime(timestamp: number): string {
  return getFormatter(Intl.DateTimeFormat, { dateStyle: "medium", timeStyle: "short" }).format(timestamp);
}

/** Example: `5 minutes ago`. From seven days on, returns the date. */
export function formatRelativeTime(timestamp: number, now: number): string {
  const elapsedMs = now - timestamp;
  if (elapsedMs < MINUTE) return t("ui-just-now");
  if (elapsedMs >= 7 * DAY) return formatDate(timestamp);
  const formatter = getFormatter(Intl.RelativeTimeFormat, {});
  if (elapsedMs >= DAY) return formatter.format(-Math.floor(elapsedMs / DAY), "day");
  if (elapsedMs >= HOUR) return formatter.format(-Math.floor(elapsedMs / HOUR), "hour");
  return formatter.format(-Math.floor(elapsedMs / MINUTE), "minute");
}

/** Returns whether `text` contains every space-separated term of `search`, ignoring case and diacritics. */
export function matchesSearch(text: string, search: string): boolean {
  const normalizeText = (input: string) => input.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const normalizedText = normalizeText(text);
  return normalizeText(search)
    .split(" ")
    .every((term) => normalizedText.includes(term));
}

/** Returns the last component of a POSIX or Windows path. */
export function getBaseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/* eslint-disable no-control-regex -- these patterns match control characters on purpose */
const TERMINAL_ESCAPE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))/g;
const INVISIBLE_CHARACTER = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;
/* eslint-enable no-control-regex */

/** Replaces control and bidirectional characters, which could hide or reorder text, with `\u{…}` escapes. */
export function escapeInvisible(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(INVISIBLE_CHARACTER, (character) => `\\u{${character.charCodeAt(0).toString(16)}}`);
}

/** Removes ANSI escape sequences, normalises line endings, and escapes the remaining control characters. */
export function sanitizeOutput(text: string): string {
  return escapeInvisible(text.replace(TERMINAL_ESCAPE, "").replace(/\r+\n?/g, "\n"));
}
