<!-- @component Changed files. `patch` is rendered when a row is expanded. Of the first `openCount`, short ones are. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { FileDiff } from "@/bindings/runs";
  import { Disclosure, PaginatedList } from "@/components";
  import { formatNumber } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import ChangedPath from "./ChangedPath.svelte";

  let { files, openCount, patch }: { files: FileDiff[]; openCount: number; patch: Snippet<[string]> } = $props();
  const isShort = (file: FileDiff) => !file.binary && file.added + file.removed <= 150;
</script>

<PaginatedList items={files} pageSize={50}>
  {#snippet children(page)}
    {#each page as file, index (file.path)}
      <Disclosure flush startOpen={index < openCount && isShort(file)}>
        {#snippet summary()}
          <ChangedPath path={file.path} kind={file.kind} />
          {#if !file.binary}
            <span class="small number tone-success tone-text">+{formatNumber(file.added)}</span>
            <span class="small number tone-danger tone-text">−{formatNumber(file.removed)}</span>
          {/if}
        {/snippet}
        {#if file.binary}<p class="muted">{t("live-binary")}</p>{:else}{@render patch(file.path)}{/if}
      </Disclosure>
    {:else}
      <p class="muted">{t("live-no-changes")}</p>
    {/each}
  {/snippet}
</PaginatedList>

<style>
  p {
    padding: 12px 16px;
  }
</style>
