// Typed text that outlives its field, so that navigating, or closing a dialog or the window, does not lose it. The app's
// process keeps a copy. It is never written to disk, because it can contain a credential or a held-out check.

import { commands } from "@/bindings/shell";

const textsByKey = $state<Record<string, string>>({});

/** Restores the texts that were typed in an earlier window of this process. */
export async function loadRetainedTexts() {
  Object.assign(textsByKey, await commands.listRetainedTexts());
}

/** The last request to the app. Each waits for the previous one, so that an older text cannot overwrite a newer one. */
let lastRequest: Promise<unknown> = Promise.resolve();

/** Bind a field to `value`, and clear that once the text has been submitted. */
export class RetainedText {
  #getKey: () => string;

  constructor(getKey: () => string) {
    this.#getKey = getKey;
  }

  get value(): string {
    return textsByKey[this.#getKey()] ?? "";
  }

  set value(text: string) {
    const key = this.#getKey();
    textsByKey[key] = text;
    // A failed request loses only the app's copy.
    lastRequest = lastRequest.then(() => commands.setRetainedText(key, text)).catch(() => {});
  }
}
