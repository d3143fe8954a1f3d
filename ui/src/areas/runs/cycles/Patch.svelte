<script lang="ts">
  import type { Diff } from "@/bindings/runs";
  import { PaginatedList, QueryResult } from "@/components";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { parsePatch } from "./patch";
  import PatchLine from "./PatchLine.svelte";

  let { load }: { load: () => Promise<Diff> } = $props();
  const diff = new Query(() => load());
</script>

<QueryResult query={diff}>
  {#snippet children({ patch, truncated })}
    {const lines = $derived(parsePatch(patch))}
    {#if truncated}<p class="muted small">{t("live-diff-cut")}</p>{/if}
    {#if !lines.length}<p class="muted small">{t("live-no-lines")}</p>{/if}
    <PaginatedList items={lines} pageSize={100}>
      {#snippet children(page)}
        {#each page as { kind, text, oldLineNumber, newLineNumber }, index (index)}
          <PatchLine {kind} number={newLineNumber ?? oldLineNumber} spans={[{ text, token: null }]} />
        {/each}
      {/snippet}
    </PaginatedList>
  {/snippet}
</QueryResult>

<style>
  p {
    padding: 0 16px 10px 35px;
  }
</style>
