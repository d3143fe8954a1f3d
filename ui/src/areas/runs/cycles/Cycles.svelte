<!-- @component The list of cycles, newest first, with the details of the selected one. -->
<script lang="ts">
  import History from "@lucide/svelte/icons/history";
  import TrendingUp from "@lucide/svelte/icons/trending-up";
  import Undo from "@lucide/svelte/icons/undo-2";
  import { commands } from "@/bindings/runs";
  import { Card, EmptyState, ErrorNotice, Field, InlineMarkdown, QueryResult } from "@/components";
  import { formatDuration } from "@/lib/format";
  import { formatMessage, t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { route, setParams } from "@/lib/router.svelte";
  import type { PanelProps } from "../panel";
  import ListDetail from "../ListDetail.svelte";
  import { formatCycleName } from "../states";
  import CycleDetail from "./CycleDetail.svelte";

  let { id, run }: PanelProps = $props();

  const PAGE_SIZE = 25;
  const latestCycle = $derived(run.status.cycles);
  const selectedCycle = $derived(Math.min(Number(route.params.cycle ?? latestCycle) || 0, latestCycle));
  // The last cycle of the page that contains `selectedCycle`. Pages are counted back from `latestCycle`.
  const pageLastCycle = $derived(latestCycle - Math.floor((latestCycle - selectedCycle) / PAGE_SIZE) * PAGE_SIZE);
  const pages = $derived(
    Array.from({ length: Math.floor(latestCycle / PAGE_SIZE) + 1 }, (_, page) => latestCycle - page * PAGE_SIZE),
  );
  const rows = new Query(() => commands.listCycleRows(id, pageLastCycle, PAGE_SIZE), { live: true });

  // Pins the selection in the route, so that a newly completed cycle does not replace it.
  $effect(() => {
    if (!route.params.cycle && rows.value?.length) setParams({ cycle: selectedCycle });
  });
</script>

<!-- After cycle 1 the selected cycle is known to exist, so its details load in parallel with `rows`. -->
{#if latestCycle || rows.value?.length}
  <ErrorNotice error={rows.error} retry={rows.refresh} />
  <ListDetail
    items={rows.value?.toReversed() ?? []}
    isSelected={({ number }) => number === selectedCycle}
    onselect={({ number }) => setParams({ cycle: number })}
  >
    {#snippet header()}
      {#if pages.length > 1}
        <Field label={t("live-cycles")}>
          <select bind:value={() => pageLastCycle, (cycle) => setParams({ cycle })}>
            {#each pages as page, index (index)}<option value={page}>
                {page} – {Math.max(page - PAGE_SIZE + 1, 0)}
              </option>{/each}
          </select>
        </Field>
      {/if}
    {/snippet}
    {#snippet entry(cycle)}
      <span class="row">
        <strong>{formatCycleName(cycle.number)}</strong>
        {#if cycle.progressed}<TrendingUp size={14} class="tone-success tone-text" />{/if}
        {#if cycle.reverted}<Undo size={14} class="tone-warning tone-text" />{/if}
        <span class="grow muted small number">{formatDuration(cycle.active_ms)}</span>
      </span>
      {#if cycle.number}<span class="muted small truncate capitalize-first">
          <InlineMarkdown text={cycle.task ?? formatMessage(cycle.progress)} />
        </span>{/if}
    {/snippet}
    {#key selectedCycle}<CycleDetail {id} {run} number={selectedCycle} />{/key}
  </ListDetail>
{:else}
  <QueryResult query={rows}>
    <Card><EmptyState icon={History} title={t("live-no-cycles")} hint={t("live-no-cycles-hint")} /></Card>
  </QueryResult>
{/if}
