import { emit } from "@tauri-apps/api/event";
import { expect, test } from "vitest";
import { Query } from "@/lib/query.svelte";
import { createDeferred, createInComponent, createServiceError, flushUpdates } from "./support";

/** Creates a query whose requests stay pending until the test settles them. */
function createQuery(options: { live?: boolean } = {}) {
  const dependency = $state({ id: 1 });
  const requests: (ReturnType<typeof createDeferred<string>> & { id: number })[] = [];
  function fetchValue() {
    const request = { ...createDeferred<string>(), id: dependency.id };
    requests.push(request);
    return request.promise;
  }
  async function resolveRequest(index: number, value: string) {
    requests[index].resolve(value);
    await flushUpdates();
  }
  const { instance: query, destroy } = createInComponent(() => new Query(fetchValue, options));
  return { query, requests, dependency, resolveRequest, destroy };
}

test("keeps the previous value while it refetches", async () => {
  const { query, resolveRequest } = createQuery();
  expect(query).toMatchObject({ value: undefined, loading: true });
  await resolveRequest(0, "first");
  expect(query).toMatchObject({ value: "first", loading: false });
  query.refresh();
  expect(query).toMatchObject({ value: "first", loading: true });
  await resolveRequest(1, "second");
  expect(query).toMatchObject({ value: "second", loading: false });
});

test("refetches when a dependency changes, and discards the superseded response", async () => {
  const { query, requests, dependency, resolveRequest } = createQuery();
  dependency.id = 2;
  await flushUpdates();
  expect(requests.map(({ id }) => id)).toEqual([1, 2]);
  await resolveRequest(1, "current");
  await resolveRequest(0, "superseded");
  expect(query.value).toBe("current");
});

test("coalesces refreshes during a request into one more request", async () => {
  const { query, requests, resolveRequest } = createQuery();
  query.refresh();
  query.refresh();
  expect(requests).toHaveLength(1);
  await resolveRequest(0, "first");
  await resolveRequest(1, "second");
  expect(requests).toHaveLength(2);
});

test("replaces the value with an error, and clears the error on success", async () => {
  const { query, requests, resolveRequest } = createQuery();
  const error = createServiceError("input");
  await resolveRequest(0, "first");
  query.refresh();
  requests[1].reject(error);
  await flushUpdates();
  expect(query).toMatchObject({ value: undefined, error, loading: false });
  query.refresh();
  await resolveRequest(2, "recovered");
  expect(query).toMatchObject({ value: "recovered", error: undefined });
});

test.each([
  ["a ledger change", () => emit("ledger-changed")],
  ["window focus", () => window.dispatchEvent(new Event("focus"))],
])("%s refreshes only live queries that are still mounted", async (_, trigger) => {
  const fixtures = [createQuery({ live: true }), createQuery({ live: true }), createQuery()];
  for (const { resolveRequest } of fixtures) await resolveRequest(0, "first");
  fixtures[0].destroy();
  await trigger();
  expect(fixtures.map(({ requests }) => requests.length)).toEqual([1, 2, 1]);
});
