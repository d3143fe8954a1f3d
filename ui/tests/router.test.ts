import { emit } from "@tauri-apps/api/event";
import { expect, test, vi } from "vitest";
import { buildHref, navigate, route, setParams } from "@/lib/router.svelte";

const waitForPath = (path: string) => vi.waitFor(() => expect(route.path).toBe(path));

test("buildHref omits null and undefined, and keeps 0 and the empty string", () => {
  expect(buildHref("/run", { id: 0, tab: null, cycle: undefined, q: "" })).toBe("#/run?id=0&q=");
  expect(buildHref("/run", { tab: null })).toBe("#/run");
});

test("a parameter with reserved characters survives a round trip", async () => {
  const project = "/tmp/a b+c&d=e?f#ação%";
  navigate("/new", { project });
  await waitForPath("/new");
  expect(route.params).toEqual({ project });
});

test("an empty hash is the home screen", async () => {
  navigate("/inbox");
  await waitForPath("/inbox");
  location.hash = "";
  await waitForPath("/");
});

test("setParams merges and removes parameters synchronously, without a history entry", async () => {
  navigate("/run", { id: 7, tab: "cycles", cycle: 2 });
  await waitForPath("/run");
  const historyLength = history.length;
  setParams({ tab: "proof", cycle: null });
  expect(route.params).toEqual({ id: "7", tab: "proof" });
  expect(history.length).toBe(historyLength);
});

test("the show-screen event navigates", async () => {
  await emit("show-screen", "/alerts?open=%2F%61");
  await waitForPath("/alerts");
  expect(route.params).toEqual({ open: "/a" });
});
