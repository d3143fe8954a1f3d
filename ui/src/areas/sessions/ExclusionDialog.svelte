<!-- @component Confirms an exclusion from recall, and warns if it erases the only copy of a log's text. -->
<script lang="ts">
  import { commands, type ExclusionChange } from "@/bindings/sessions";
  import { Dialog, Notice, QueryResult } from "@/components";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";

  type Props = { title: string; change: ExclusionChange; onapplied: () => unknown; onclose: () => void };
  let { title, change, onapplied, onclose }: Props = $props();

  const preview = new Query(() => commands.previewExclusion(change));
  const label = $derived(change.kind === "forget" ? t("sessions-forget-confirm") : t("sessions-exclude-confirm"));

  async function applyChange() {
    await commands.updateExclusions(change, !!preview.value?.deleted_log_count);
    onapplied();
    onclose();
  }
</script>

<Dialog {title} submit={{ label, danger: true, disabled: !preview.value, action: applyChange }} {onclose}>
  <QueryResult query={preview}>
    {#snippet children({ targets, log_count, deleted_log_count })}
      {#if change.kind === "exclude"}
        {#each targets as target, index (index)}<p class="mono">{target}</p>{/each}
      {/if}
      <p>{t("sessions-hide-detail")} {t("sessions-affected-logs", { count: log_count })}</p>
      {#if deleted_log_count}
        <Notice tone="warning" title={t("sessions-only-copy", { count: deleted_log_count })} />
      {/if}
    {/snippet}
  </QueryResult>
</Dialog>
