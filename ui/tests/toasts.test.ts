import { expect, test, vi } from "vitest";
import { runWithErrorToast, showToast, toasts } from "@/lib/toasts.svelte";
import { createServiceError } from "./support";

const listTexts = () => toasts.visible.map(({ text }) => text);

test("a success expires and an error stays", async () => {
  vi.useFakeTimers();
  showToast("Saved.");
  await runWithErrorToast(() => Promise.reject(createServiceError("internal")));
  expect(toasts.visible).toHaveLength(2);
  vi.runAllTimers();
  expect(toasts.visible).toMatchObject([{ isError: true, text: expect.stringContaining("disk full") }]);
});

test("a cancellation is not displayed", async () => {
  await runWithErrorToast(() => Promise.reject(createServiceError("cancelled")));
  expect(toasts.visible).toEqual([]);
});

test("keeps the latest three distinct texts", () => {
  vi.useFakeTimers();
  for (const text of ["a", "b", "c", "d", "c"]) showToast(text);
  expect(listTexts()).toEqual(["b", "d", "c"]);
});
