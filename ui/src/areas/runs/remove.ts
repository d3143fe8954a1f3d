import { commands } from "@/bindings/runs";
import { formatBytes } from "@/lib/format";
import { formatMessage, t } from "@/lib/i18n";
import { toasts } from "@/lib/toasts.svelte";

/** Removes the runs `ids`, and toasts the freed bytes and the location of any retained work. */
export async function removeRuns(jobId: string, ids: number[], isForced = false) {
  const removals = await commands.removeRuns(jobId, ids, isForced);
  const freed = formatBytes(removals.reduce((sum, removal) => sum + removal.freed_bytes, 0));
  const detail = removals.flatMap((removal) => removal.retained_work.map(formatMessage)).join(" ");
  toasts.add({ text: t("home-removed", { count: removals.length, freed }), detail, isError: false });
}
