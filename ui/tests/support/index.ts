// Helpers for mounting components and controlling promises.

import { flushSync, mount, unmount, type Component } from "svelte";
import { onTestFinished, vi } from "vitest";
import Host from "./Host.svelte";

/** Mounts `component` in `document.body` until the test ends. Returns a function that unmounts it earlier. */
export function renderComponent<Props extends Record<string, unknown>>(component: Component<Props>, props: Props) {
  const instance = mount(component, { target: document.body, props });
  let isMounted = true;
  function destroy() {
    if (isMounted) void unmount(instance);
    isMounted = false;
  }
  onTestFinished(destroy);
  flushSync();
  return destroy;
}

/** Calls `create` during the initialisation of a component, as classes that use effects require. */
export function createInComponent<T>(create: () => T) {
  let instance: T | undefined;
  const destroy = renderComponent(Host, { initialize: () => void (instance = create()) });
  return { instance: instance as T, destroy };
}

export function createDeferred<T>() {
  let resolve!: (value: T) => void;
  let reject!: (reason: unknown) => void;
  const promise = new Promise<T>((resolvePromise, rejectPromise) => {
    resolve = resolvePromise;
    reject = rejectPromise;
  });
  return { promise, resolve, reject };
}

/** Runs pending promise callbacks and effects. */
export async function flushUpdates() {
  if (vi.isFakeTimers()) await vi.advanceTimersByTimeAsync(0);
  else await new Promise((resolve) => setTimeout(resolve));
  flushSync();
}

export const createServiceError = (kind: string, key = "common-internal") => ({
  kind,
  message: { key, args: { cause: "disk full" } },
});
