<!-- @component Previews and makes a rewind to the cycle `number`, or with `null` undoes the last rewind. -->
<script lang="ts">
  import { commands } from "@/bindings/runs";
  import { Dialog, Notice, PaginatedList, QueryResult } from "@/components";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { formatCycleName } from "../states";
  import ChangedPath from "./ChangedPath.svelte";

  let { id, number, onclose }: { id: number; number: number | null; onclose: () => void } = $props();
  const preview = new Query(() => commands.previewRewind(id, number));
  const hasEffect = $derived(
    !!preview.value && (number === null || preview.value.changes.length + preview.value.reopened_tasks.length > 0),
  );
</script>

<Dialog
  title={number === null ? t("history-undo-title") : t("live-rewind-title", { cycle: formatCycleName(number) })}
  submit={{
    label: t(number === null ? "live-undo" : "live-rewind-submit"),
    disabled: !hasEffect,
    action: () => (number === null ? commands.undoRewind(id) : commands.rewindRun(id, number)),
  }}
  {onclose}
>
  <QueryResult query={preview}>
    {#snippet children({ changes, kept_paths, reopened_tasks })}
      {#if changes.length}
        <p>{t(number === null ? "history-undo-explain" : "live-rewind-explain", { count: changes.length })}</p>
        <div class="stack tight">
          <PaginatedList items={changes} pageSize={12}>
            {#snippet children(page)}
              {#each page as { path, kind } (path)}<ChangedPath {path} {kind} />{/each}
            {/snippet}
          </PaginatedList>
        </div>
      {:else if !kept_paths.length}
        <p>{t("live-rewind-same")}</p>
      {/if}
      {#if kept_paths.length}
        <Notice tone="warning" title={t("history-kept-title")}>
          <p>{t("history-kept-explain")}</p>
          <PaginatedList items={kept_paths} pageSize={6}>
            {#snippet children(page)}
              {#each page as path (path)}<ChangedPath {path} kind="modified" />{/each}
            {/snippet}
          </PaginatedList>
        </Notice>
      {/if}
      {#if reopened_tasks.length}<p>{t("history-reopened-tasks", { tasks: reopened_tasks.join(", ") })}</p>{/if}
    {/snippet}
  </QueryResult>
</Dialog>
