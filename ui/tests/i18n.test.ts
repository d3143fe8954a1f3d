import { FluentResource } from "@fluent/bundle";
import { expect, test } from "vitest";
import { appearance } from "@/lib/appearance.svelte";
import { formatMessage, formatRemedy, mentionsCommandLine, t } from "@/lib/i18n";

const sources = import.meta.glob<string>("../../locales/*/*.ftl", { query: "?raw", import: "default", eager: true });

test("uses the selected language", () => {
  expect(t("prefs-title")).toBe("Settings");
  appearance.preference = { lang: "pt", theme: null };
  expect(t("prefs-title")).toBe("Configurações");
  appearance.preference = { lang: "es", theme: null };
  expect(t("prefs-title")).toBe("Ajustes");
});

test("selects the plural form and formats numeric arguments", () => {
  expect(t("home-cycles", { count: 1 })).toBe("1 cycle");
  expect(t("home-cycles", { count: 12_000 })).toBe("12,000 cycles");
});

test("does not group the digits of an id or a line number", () => {
  expect(t("ledger-no-run", { id: 10_001 })).toBe("There is no run number 10001.");
  expect(t("changes-comment-on", { path: "a.c", line: 12_345 })).toBe("Comment on a.c:12345");
});

test("inserts arguments without isolation marks", () => {
  expect(t("evidence-release-path", { path: "tests/" })).toBe("Unfreeze tests/");
});

test("formats an argument that is itself a message", () => {
  const path = { key: "prefs-title", args: {} };
  expect(formatMessage({ key: "evidence-release-path", args: { path } })).toBe("Unfreeze Settings");
});

test.each(["ui-no-such-key", "nofile-key"])("returns the unknown key %s unchanged", (key) => {
  expect(t(key)).toBe(key);
});

test("returns a remedy only for a message that has one", () => {
  expect(formatRemedy({ key: "common-internal", args: { cause: "x" } })).toMatch(/\w/);
  expect(formatRemedy({ key: "prefs-title", args: {} })).toBeUndefined();
});

// The JavaScript parser is separate from the Rust one, and silently drops a message that it cannot parse.
test("parses every message, and finds it in the file named by its prefix", () => {
  const unreachableKeys = Object.entries(sources).flatMap(([file, source]) => {
    const parsedKeys = new Set(new FluentResource(source).body.map(({ id }) => id));
    const declaredKeys = source.match(/^[a-z][\w-]*(?= *=)/gm) ?? [];
    return declaredKeys.filter((key) => !parsedKeys.has(key) || !file.endsWith(`/${key.split("-")[0]}.ftl`));
  });
  expect(Object.keys(sources).length).toBeGreaterThan(0);
  expect(unreachableKeys).toEqual([]);
});

test.each(["en", "pt", "es"] as const)("no remedy in %s names a flag or a longrun command", (lang) => {
  appearance.preference = { lang, theme: null };
  const keys = Object.values(sources).flatMap((source) => new FluentResource(source).body.map(({ id }) => id));
  expect(keys.filter((key) => mentionsCommandLine(formatRemedy({ key, args: {} }) ?? ""))).toEqual([]);
});

test("replaces a remedy for the command line, but keeps flags in quoted output", () => {
  expect(formatRemedy({ key: "run-level-too-low", args: { level: 2 } })).toMatch(/^Edit the goal/);
  expect(formatRemedy({ key: "wizard-no-count", args: { output: "use --verbose" } })).toContain("--verbose");
  const texts = ["add --allow-level 2", "see `longrun score`", "as in `git diff --stat`"];
  expect(texts.map(mentionsCommandLine)).toEqual([true, true, false]);
});
