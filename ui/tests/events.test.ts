import { expect, test } from "vitest";
import { describeCycleOutcome, describeEvent } from "@/areas/runs/events";
import { t } from "@/lib/i18n";

test("strips terminal colours from an agent's message", () => {
  expect(describeEvent({ kind: "agent_message", text: " \x1b[31mred\x1b[0m\n" })?.text).toBe("red");
});

test("escapes control characters in a command, so that none can hide a part of it", () => {
  expect(describeEvent({ kind: "command_started", command: "ls \x1b[8m; rm x" })?.text).toBe("ls \\u{1b}[8m; rm x");
});

test("lists the reverted paths as a warning", () => {
  expect(describeEvent({ kind: "reverted", paths: ["tests/a", "tests/b"] })).toMatchObject({
    className: expect.stringContaining("tone-warning"),
    text: expect.stringContaining("tests/a, tests/b"),
  });
});

test("translates a notice and styles it by severity", () => {
  expect(describeEvent({ kind: "notice", severity: "success", message: { key: "ui-saved", args: {} } })).toMatchObject({
    className: expect.stringContaining("tone-success"),
    text: "Saved.",
  });
});

test.each(["cycle_started", "cycle_ended"])("has no description for %s", (kind) => {
  expect(describeEvent({ kind })).toBeUndefined();
});

test("describes cycle 0 as the baseline, and highlights only a cycle with progress", () => {
  const cycle = { number: 2, progressed: true, progress: { key: "ui-just-now", args: {} } };
  expect(describeCycleOutcome(cycle)).toMatchObject({ text: "Just now", className: "tone-success tone-text" });
  expect(describeCycleOutcome({ ...cycle, progressed: false }).className).toBe("muted");
  expect(describeCycleOutcome({ ...cycle, number: 0 }).text).toBe(t("live-baseline-hint"));
});
