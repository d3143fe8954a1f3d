import { expect, test } from "vitest";
import { formatTestCounts, getPassRatio } from "@/areas/runs/states";
import AgentLimitations from "@/components/AgentLimitations.svelte";
import { renderComponent } from "./support";

const createCounts = (passed: number, failed: number, skipped: number) => ({
  passed,
  failed,
  skipped,
  total: passed + failed + skipped,
});

test.each([
  [createCounts(734, 0, 110), "Tests: 734 passed, 110 skipped"],
  [createCounts(12_000, 2, 0), "Tests: 12,000 passed, 2 failed"],
  [createCounts(0, 0, 0), ""],
  [null, ""],
])("formats the test counts %j", (counts, expected) => {
  expect(formatTestCounts(counts)).toBe(expected);
});

test("a skipped test does not lower the pass ratio", () => {
  expect(getPassRatio({ verdict: "fail", tests: createCounts(3, 1, 96) })).toBe(0.75);
  expect(getPassRatio({ verdict: "fail", tests: createCounts(0, 0, 0) })).toBe(0);
});

test("names each agent once, above its limitations", () => {
  const limitations = [
    { key: "acp-limit-gates", args: { agent: "Alpha" } },
    { key: "acp-limit-notes", args: { agent: "Alpha" } },
    { key: "acp-limit-notes", args: { agent: "Beta" } },
  ];
  renderComponent(AgentLimitations, { limitations });
  expect(document.body.textContent.match(/Alpha|Beta/g)).toEqual(["Alpha", "Beta"]);
  expect([...document.querySelectorAll("ul")].map((list) => list.children.length)).toEqual([2, 1]);
});
