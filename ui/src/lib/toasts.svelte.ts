// Toast notifications. A success toast without `detail` expires; any other stays until it is dismissed, and an
// error also until the screen changes.

import { toServiceError } from "./errors";
import { formatRemedy, formatMessage } from "./i18n";

export type Toast = { text: string; detail?: string; isError: boolean };

const AUTO_DISMISS_MS = 4000;
const MAX_TOAST_COUNT = 3;

class ToastStore {
  visible = $state.raw<Toast[]>([]);

  add(newToast: Toast) {
    this.visible = [...this.visible.filter(({ text }) => text !== newToast.text), newToast].slice(-MAX_TOAST_COUNT);
    if (!newToast.isError && !newToast.detail) setTimeout(() => this.dismiss(newToast), AUTO_DISMISS_MS);
  }

  dismissErrors() {
    this.visible = this.visible.filter(({ isError }) => !isError);
  }

  dismiss(dismissedToast: Toast) {
    this.visible = this.visible.filter((other) => other !== dismissedToast);
  }
}

export const toasts = new ToastStore();

export function showToast(text: string) {
  toasts.add({ text, isError: false });
}

/** Runs `action` and displays any error, other than cancellation, as a toast. */
export async function runWithErrorToast(action: () => unknown) {
  try {
    await action();
  } catch (thrown) {
    const { kind, message } = toServiceError(thrown);
    if (kind !== "cancelled")
      toasts.add({ text: formatMessage(message), detail: formatRemedy(message), isError: true });
  }
}
