import { expect, test } from "vitest";
import { toStartFields } from "@/lib/schedule";

const INSTANT = new Date(2027, 0, 9, 7, 5);

test.each([
  [null, null, "now", ""],
  ["now", null, "now", ""],
  ["Reset", INSTANT.getTime(), "reset", ""],
  ["23:00", null, "time", "23:00"],
  [INSTANT.toISOString(), INSTANT.getTime(), "time", "07:05"],
  [INSTANT.toISOString(), null, "now", ""],
])("the start time %s, resolved to %s, has the mode %s", (startAt, resolvedTime, mode, time) => {
  expect(toStartFields(startAt, resolvedTime)).toEqual({ mode, time });
});
