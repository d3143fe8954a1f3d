// Hash router for locations of the form `#/path?name=value`.

import { listen } from "@tauri-apps/api/event";

export type Params = Record<string, string>;
type ParamUpdates = Record<string, string | number | null | undefined>;

let hash = $state(location.hash);
window.addEventListener("hashchange", () => (hash = location.hash));
void listen<string>("show-screen", ({ payload }) => (location.hash = payload));

const hashParts = $derived(/^#?([^?]*)\??(.*)$/.exec(hash) ?? []);
const path = $derived(hashParts[1] || "/");
const params: Params = $derived(Object.fromEntries(new URLSearchParams(hashParts[2])));

export const route = {
  get path() {
    return path;
  },
  get params() {
    return params;
  },
};

/** Returns the `href` for `targetPath`. Parameters that are `null` or `undefined` are omitted. */
export function buildHref(targetPath: string, updates: ParamUpdates = {}): string {
  const queryPairs = Object.entries(updates).flatMap(([name, value]) =>
    value == null ? [] : `${name}=${encodeURIComponent(value)}`,
  );
  return `#${targetPath}${queryPairs.length ? "?" : ""}${queryPairs.join("&")}`;
}

export function navigate(targetPath: string, updates: ParamUpdates = {}) {
  location.hash = buildHref(targetPath, updates);
}

/** Changes where Back returns to after the next navigation, without changing the screen. */
export function replaceHistoryEntry(targetPath: string, updates: ParamUpdates) {
  history.replaceState(null, "", buildHref(targetPath, updates));
}

/** Merges `updates` into the current parameters without adding a history entry. */
export function setParams(updates: ParamUpdates) {
  location.replace(buildHref(path, { ...params, ...updates }));
  hash = location.hash;
}
