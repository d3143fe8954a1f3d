// Provides the Tauri and browser APIs that jsdom lacks. A command that a test has not mocked rejects.

import { mockIPC } from "@tauri-apps/api/mocks";
import { afterEach, vi } from "vitest";

// This file runs before each test file, but modules register their event listeners only once.
if (!("__TAURI_INTERNALS__" in window)) {
  mockIPC((command) => Promise.reject(new Error(`command ${command} is not mocked`)), { shouldMockEvents: true });
}

window.matchMedia = (media) => Object.assign(new EventTarget(), { media, matches: false }) as MediaQueryList;

HTMLDialogElement.prototype.showModal = function () {
  this.open = true;
};

HTMLDialogElement.prototype.close = function () {
  this.open = false;
  this.dispatchEvent(new Event("close"));
};

const { appearance } = await import("@/lib/appearance.svelte");
const { toasts } = await import("@/lib/toasts.svelte");

afterEach(() => {
  vi.useRealTimers();
  appearance.preference = { lang: null, theme: null };
  toasts.visible = [];
});
