import { expect, test, vi } from "vitest";
import { commands } from "@/bindings/shell";
import { Job } from "@/lib/job.svelte";
import { createDeferred, createServiceError } from "./support";

test("is busy until the action returns its result", async () => {
  const job = new Job();
  const response = createDeferred<number>();
  const result = job.run(() => response.promise);
  expect(job.busy).toBe(true);
  response.resolve(42);
  expect(await result).toBe(42);
  expect(job.busy).toBe(false);
});

test("wraps a JavaScript exception as an internal error, until the next run", async () => {
  const job = new Job();
  await job.run(() => Promise.reject(new TypeError("x is null")));
  expect(job.error).toMatchObject({ kind: "internal", message: { args: { cause: "TypeError: x is null" } } });
  await job.run(async () => {});
  expect(job.error).toBeUndefined();
});

test("cancels by the id that the action received, and reports no error", async () => {
  const job = new Job();
  const response = createDeferred<number>();
  const cancelJob = vi.spyOn(commands, "cancelJob").mockResolvedValue(undefined);
  const action = vi.fn<(id: string) => Promise<number>>(() => response.promise);
  const result = job.run(action);
  await job.cancel();
  response.reject(createServiceError("cancelled"));
  expect(await result).toBeUndefined();
  expect(job.error).toBeUndefined();
  await job.cancel();
  expect(cancelJob.mock.calls).toEqual(action.mock.calls);
});
