import { expect, test } from "vitest";
import { parsePatch } from "@/areas/runs/cycles/patch";

const HEADER = "diff --git a/f b/f\nindex 1..2 100644\n--- a/f\n+++ b/f\n";

const summarizePatch = (patch: string) =>
  parsePatch(patch).map((line) => [line.kind, line.oldLineNumber, line.newLineNumber, line.text]);

test("numbers old and new lines separately, from each hunk header", () => {
  const patch = `${HEADER}@@ -3,2 +7,3 @@ fn main\n same\n-old\n+new\n+newer\n@@ -40 +50 @@\n-a\n+b\n`;
  expect(summarizePatch(patch)).toEqual([
    ["hunk", undefined, undefined, "@@ -3,2 +7,3 @@ fn main"],
    ["context", 3, 7, "same"],
    ["removed", 4, undefined, "old"],
    ["added", undefined, 8, "new"],
    ["added", undefined, 9, "newer"],
    ["hunk", undefined, undefined, "@@ -40 +50 @@"],
    ["removed", 40, undefined, "a"],
    ["added", undefined, 50, "b"],
  ]);
});

test("keeps content that resembles a file header or a hunk header", () => {
  const lines = parsePatch(`${HEADER}@@ -1 +1,2 @@\n--- a/f\n+++ b/f\n+@@ -9 +9 @@\n`).slice(1);
  expect(lines.map(({ kind, text }) => [kind, text])).toEqual([
    ["removed", "-- a/f"],
    ["added", "++ b/f"],
    ["added", "@@ -9 +9 @@"],
  ]);
});

test("skips the second file header of a type change", () => {
  const lines = parsePatch(`${HEADER}@@ -1 +0,0 @@\n-file\n${HEADER}@@ -0,0 +1 @@\n+link\n`);
  expect(lines.filter(({ kind }) => kind !== "hunk").map(({ text }) => text)).toEqual(["file", "link"]);
});

test("strips CRLF and ignores the no-newline marker", () => {
  expect(summarizePatch("@@ -1 +1 @@\r\n-a\r\n\\ No newline at end of file\r\n+b\r\n").slice(1)).toEqual([
    ["removed", 1, undefined, "a"],
    ["added", undefined, 1, "b"],
  ]);
});

test.each(["", HEADER, "Binary files a/f and b/f differ\n"])("returns no lines without a hunk: %j", (patch) => {
  expect(parsePatch(patch)).toEqual([]);
});
