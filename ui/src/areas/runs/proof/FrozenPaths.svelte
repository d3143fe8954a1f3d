<script lang="ts">
  import Lock from "@lucide/svelte/icons/lock";
  import LockOpen from "@lucide/svelte/icons/lock-open";
  import { commands, type FrozenEntry } from "@/bindings/runs";
  import { Button, Card, Dialog, Disclosure, InlineMarkdown, PaginatedList, QueryResult } from "@/components";
  import { formatMessage, t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";

  let { id, resealable }: { id: number; resealable?: boolean } = $props();
  const query = new Query(() => commands.listFrozenPaths(id));
  let pathToRelease = $state<string>();
  let isResealDialogOpen = $state(false);
</script>

{#snippet entries(items: FrozenEntry[])}
  <PaginatedList {items} pageSize={30}>
    {#snippet children(page)}
      <ul class="list">
        {#each new Set(page.map(({ reason }) => formatMessage(reason))) as reasonText (reasonText)}
          <li class="stack tight">
            <p class="row muted small"><Lock size={13} /><span><InlineMarkdown text={reasonText} /></span></p>
            <div class="paths">
              {#each page.filter(({ reason }) => formatMessage(reason) === reasonText) as { path }, index (index)}
                {const label = $derived(t("evidence-release-path", { path }))}
                <button
                  type="button"
                  class="row"
                  aria-label={label}
                  title={label}
                  onclick={() => (pathToRelease = path)}
                >
                  <code>{path}</code><LockOpen size={13} class="muted" />
                </button>
              {/each}
            </div>
          </li>
        {/each}
      </ul>
    {/snippet}
  </PaginatedList>
{/snippet}

<Card title={t("evidence-frozen")} hint={t("evidence-frozen-hint")} flush>
  {#snippet actions()}
    {#if resealable}
      <Button small onclick={() => (isResealDialogOpen = true)}>{t("evidence-reseal")}</Button>
    {/if}
  {/snippet}
  <QueryResult {query}>
    {#snippet children({ frozen, released })}
      {const missingEntries = $derived(frozen.filter((entry) => !entry.exists))}
      <ul class="list">
        {#each released as path (path)}
          <li class="row">
            <LockOpen size={15} class="tone-warning tone-text" />
            <div class="grow">
              <code>{path}</code>
              <p class="muted small">{t("evidence-released")}</p>
            </div>
            <Button small onclick={() => commands.refreezePath(id, path).then(query.refresh)}>
              {t("evidence-freeze")}
            </Button>
          </li>
        {/each}
      </ul>
      {@render entries(frozen.filter((entry) => entry.exists))}
      {#if missingEntries.length}
        <Disclosure flush>
          {#snippet summary()}<span class="muted">
              {t("evidence-absent", { count: missingEntries.length })}
            </span>{/snippet}
          {@render entries(missingEntries)}
        </Disclosure>
      {/if}
    {/snippet}
  </QueryResult>
</Card>

{#if pathToRelease}
  {const path = $derived(pathToRelease)}
  <Dialog
    title={t("evidence-release-path", { path })}
    submit={{
      label: t("evidence-release"),
      danger: true,
      action: () => commands.releasePath(id, path).then(query.refresh),
    }}
    onclose={() => (pathToRelease = undefined)}
  >
    <p>{t("evidence-release-explain")}</p>
  </Dialog>
{:else if isResealDialogOpen}
  <Dialog
    title={t("evidence-reseal")}
    submit={{
      label: t("evidence-reseal-submit"),
      action: (jobId) => commands.sealRun(jobId, id).then(query.refresh),
    }}
    onclose={() => (isResealDialogOpen = false)}
  >
    <p>{t("evidence-reseal-explain")}</p>
  </Dialog>
{/if}

<style>
  .paths {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
  }

  button {
    gap: 7px;
    padding: 2px 7px;
    border: 1px solid var(--border);
    border-radius: 6px;
    background: var(--surface-inset);
    text-align: start;
    cursor: pointer;
  }

  button:hover {
    border-color: var(--border-strong);
  }
</style>
