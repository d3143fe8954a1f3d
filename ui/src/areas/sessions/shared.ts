// Helpers shared by the session screens.

import { listen } from "@tauri-apps/api/event";
import { commands, type Cost, type Role } from "@/bindings/sessions";
import { formatDollars } from "@/lib/format";
import { formatMessage, t } from "@/lib/i18n";
import { showToast } from "@/lib/toasts.svelte";

export function getRoleNames(): Record<Role, string> {
  return { user: t("sessions-role-user"), assistant: t("sessions-role-assistant"), tool: t("sessions-role-tool") };
}

/** Formats `cost`, which is never shown as an exact amount if it has unpriced tokens. */
export function formatCost({ usd, unpriced_tokens }: Cost): string {
  if (!unpriced_tokens) return formatDollars(usd ?? 0);
  return usd ? t("costs-at-least", { usd: formatDollars(usd) }) : t("costs-unpriced");
}

/** Calls `refresh` on each `index-changed` event. Returns the unsubscribe function, for use in `$effect`. */
export function onIndexChange(refresh: () => unknown): () => void {
  const subscription = listen("index-changed", refresh);
  return () => void subscription.then((unsubscribe) => unsubscribe());
}

export async function restoreSession(file: string) {
  const { problems } = await commands.restoreSession(file);
  showToast([t("sessions-restored"), ...problems.map(formatMessage)].join(" "));
}
