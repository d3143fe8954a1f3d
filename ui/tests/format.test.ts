import { expect, test } from "vitest";
import { appearance } from "@/lib/appearance.svelte";
import * as format from "@/lib/format";
import { DAY, HOUR, MINUTE, SECOND } from "@/lib/format";
import { t } from "@/lib/i18n";
import numberExamples from "../../src-tauri/crates/text/tests/number-formats.txt?raw";

test.each([
  [-5, "0 s"],
  [0, "0 s"],
  [250, "250 ms"],
  [999.7, "1 s"],
  [1500, "1.5 s"],
  [12_400, "12 s"],
  [59_700, "1 min"],
  [MINUTE, "1 min"],
  [90 * SECOND, "1 min 30 s"],
  [2 * HOUR + 5 * MINUTE + 9 * SECOND, "2 h 5 min"],
  [2 * DAY, "48 h"],
])("formatDuration(%d) is %s", (ms, expected) => {
  expect(format.formatDuration(ms)).toBe(expected);
});

test.each([
  [0, "0 B"],
  [999, "999 B"],
  [1000, "1 kB"],
  [999_990, "1 MB"],
  [1_550_000, "1.6 MB"],
  [2e15, "2000 TB"],
])("formatBytes(%d) is %s", (size, expected) => {
  expect(format.formatBytes(size)).toBe(expected);
});

test.each([
  [-HOUR, "just now"],
  [MINUTE - 1, "just now"],
  [MINUTE, "1 minute ago"],
  [HOUR - 1, "59 minutes ago"],
  [5 * HOUR, "5 hours ago"],
  [7 * DAY - 1, "6 days ago"],
  [7 * DAY, "Mar 3, 2027"],
])("formatRelativeTime after %d ms is %s", (elapsedMs, expected) => {
  const now = Date.UTC(2027, 2, 10, 12);
  expect(format.formatRelativeTime(now - elapsedMs, now)).toBe(expected);
});

const FORMATTERS: Record<string, (value: number) => string> = {
  argument: (value) => t("common-verbatim", { text: value }),
  compact: format.formatCompactNumber,
  percentage: format.formatPercent,
  usd: format.formatDollars,
};

test.each(numberExamples.match(/^\w.*/gm) ?? [""])("formats a number as the service does: %s", (example) => {
  const [name, value, ...expected] = example.split("|").map((column) => column.trim());
  const texts = (["en", "pt", "es"] as const).map((lang) => {
    appearance.preference = { lang, theme: null };
    return FORMATTERS[name](Number(value));
  });
  expect(texts).toEqual(expected);
});

test("does not reuse a cached formatter after the language changes", () => {
  expect(format.formatNumber(12345.6)).toBe("12,345.6");
  appearance.preference = { lang: "pt", theme: null };
  expect(format.formatNumber(12345.6)).toBe("12.345,6");
});

test.each([
  ["Ação lenta", "LENTA acao", true],
  ["acao", "ação", true],
  ["Ação lenta", "", true],
  ["Ação lenta", "acao fast", false],
])("matchesSearch(%j, %j) is %s", (text, search, expected) => {
  expect(format.matchesSearch(text, search)).toBe(expected);
});

test.each([
  ["/home/dev/shop", "shop"],
  ["/home/dev/shop/", "shop"],
  ["C:\\dev\\shop", "shop"],
  ["/", "/"],
])("getBaseName(%j) is %j", (path, expected) => {
  expect(format.getBaseName(path)).toBe(expected);
});

test.each([
  ["ls \u202egnp.sh", "ls \\u{202e}gnp.sh"],
  ["rm -rf x\rls", "rm -rf x\\u{d}ls"],
  ["\x1b[8mhidden", "\\u{1b}[8mhidden"],
  ["a\tb\r\nç", "a\tb\nç"],
])("escapeInvisible(%j) is %j", (text, expected) => {
  expect(format.escapeInvisible(text)).toBe(expected);
});

test.each([
  ["\x1b[1;31mred\x1b[0m", "red"],
  ["\x1b]0;title\x07text", "text"],
  ["10%\r20%\r\r\ndone", "10%\n20%\ndone"],
  ["\x1b]0;unterminated\nnext", "\\u{1b}]0;unterminated\nnext"],
])("sanitizeOutput(%j) is %j", (text, expected) => {
  expect(format.sanitizeOutput(text)).toBe(expected);
});
