// `Query` holds the latest result of a read-only command as reactive state.

import { listen } from "@tauri-apps/api/event";
import { untrack } from "svelte";
import { toServiceError, type ServiceError } from "./errors";

const liveRefreshers: (() => void)[] = [];
const refreshLiveQueries = () => liveRefreshers.forEach((refresh) => refresh());
void listen("ledger-changed", refreshLiveQueries);
// Files may have been edited while the window did not have focus.
window.addEventListener("focus", refreshLiveQueries);

/**
 * Refetches when reactive state read by `fetchValue` changes and, with `options.live`, when the ledger changes. Calls
 * of `refresh` during a request are coalesced into one more request, and `value` keeps the previous result until the
 * next arrives. Must be constructed during component initialisation.
 */
export class Query<T> {
  value = $state.raw<T>();
  error = $state.raw<ServiceError>();
  loading = $state(true);
  #fetchValue: () => Promise<T>;
  #latestRequestId = 0;
  #isStale = false;

  constructor(fetchValue: () => Promise<T>, options: { live?: boolean } = {}) {
    this.#fetchValue = fetchValue;
    $effect.pre(() => void this.#load());
    if (options.live) {
      $effect(() => {
        liveRefreshers.push(this.refresh);
        return () => liveRefreshers.splice(liveRefreshers.indexOf(this.refresh), 1);
      });
    }
  }

  refresh = () => {
    untrack(() => {
      if (this.loading) this.#isStale = true;
      else void this.#load();
    });
  };

  async #load() {
    const requestId = ++this.#latestRequestId;
    this.loading = true;
    const result = await this.#fetchValue().then(
      (value) => ({ value, error: undefined }),
      (thrown) => ({ value: undefined, error: toServiceError(thrown) }),
    );
    if (requestId !== this.#latestRequestId) return;
    this.value = result.value;
    this.error = result.error;
    this.loading = false;
    if (this.#isStale) {
      this.#isStale = false;
      this.refresh();
    }
  }
}
