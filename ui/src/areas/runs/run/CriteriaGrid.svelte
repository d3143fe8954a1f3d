<!-- @component A grid of criteria by cycle. It displays the latest cycles that fit, with paging for earlier ones. -->
<script lang="ts">
  import ChevronLeft from "@lucide/svelte/icons/chevron-left";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import Undo from "@lucide/svelte/icons/undo-2";
  import { commands, type CycleRow, type ResultSummary } from "@/bindings/runs";
  import { Button, Card, Disclosure, ErrorNotice, InlineMarkdown, PaginatedList } from "@/components";
  import { formatMessage, t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { buildHref } from "@/lib/router.svelte";
  import CheckOutput from "../CheckOutput.svelte";
  import type { PanelProps } from "../panel";
  import { formatCycleName, formatTestCounts, getPassRatio } from "../states";
  import VerdictIcon, { VERDICTS } from "../VerdictIcon.svelte";
  import CriterionName from "./CriterionName.svelte";
  import ResultTile from "./ResultTile.svelte";

  let { id, run }: PanelProps = $props();

  /** The width of a tile plus its gap. */
  const COLUMN_WIDTH_PX = 24;
  const MIN_NAME_WIDTH_PX = 410;
  const MAX_COLUMN_COUNT = 32;

  let width = $state(0);
  /** The last visible cycle after paging, or `undefined` to follow the latest. */
  let pinnedCycle = $state<number>();
  const latestCycle = $derived(run.status.cycles);
  const lastVisibleCycle = $derived(pinnedCycle ?? latestCycle);
  const tilesWidth = $derived(Math.min(width * 0.5, width - MIN_NAME_WIDTH_PX));
  const columnCount = $derived(Math.min(Math.max(Math.floor(tilesWidth / COLUMN_WIDTH_PX), 4), MAX_COLUMN_COUNT));
  const rows = new Query(() => commands.listCycleRows(id, lastVisibleCycle, MAX_COLUMN_COUNT), { live: true });
  // Without a measured `width`, the tiles would be rendered twice.
  const cycles = $derived((width && rows.value?.slice(-columnCount)) || []);
  /** Empty columns for the cycles that remain under the cap, so that the grid fills from the left. */
  const placeholderCount = $derived.by(() => {
    const remainingCount =
      run.status.state === "done" || pinnedCycle !== undefined
        ? 0
        : (run.effective_config?.caps.cycles ?? 0) - latestCycle;
    return Math.max(0, Math.min(remainingCount, columnCount - cycles.length));
  });
  const isRunning = $derived(run.status.state === "running" && run.status.is_live);

  const shiftColumns = (offset: number) =>
    (pinnedCycle =
      lastVisibleCycle + offset >= latestCycle ? undefined : Math.max(lastVisibleCycle + offset, columnCount - 1));
  const describeCycle = ({ number, progress, reverted }: CycleRow) =>
    `${t("live-cycle", { number })}: ${number ? formatMessage(progress) : t("live-baseline")}${reverted ? `. ${t("live-reverted")}` : ""}`;

  function describeResult(cycle: CycleRow, result: ResultSummary | undefined) {
    const verdict = `${formatCycleName(cycle.number)}: ${t(VERDICTS[result?.verdict ?? "unrun"].label)}`;
    return [verdict, formatTestCounts(result?.tests)].filter(Boolean).join(". ");
  }
</script>

<Card flush>
  <div class="grid" bind:clientWidth={width}>
    <header class="row">
      <div class="grow">
        <h2>{t("live-criteria")}</h2>
        <p class="muted small outcome"><InlineMarkdown text={run.outcome.split("\n\n", 1).join("")} /></p>
      </div>
      {#if latestCycle >= columnCount}
        <Button
          kind="quiet"
          small
          icon={ChevronLeft}
          label={t("live-earlier")}
          disabled={lastVisibleCycle < columnCount}
          onclick={() => shiftColumns(-columnCount)}
        />
        <Button
          kind="quiet"
          small
          icon={ChevronRight}
          label={t("live-later")}
          disabled={lastVisibleCycle === latestCycle}
          onclick={() => shiftColumns(columnCount)}
        />
      {/if}
      <!-- These links are not tab stops: the Cycles tab provides keyboard access. -->
      <div class="tiles">
        {#each cycles as cycle (cycle.number)}
          <a
            href={buildHref("/run", { id, tab: "cycles", cycle: cycle.number })}
            tabindex="-1"
            title={describeCycle(cycle)}
            aria-label={describeCycle(cycle)}
          >
            {#if cycle.reverted}<Undo size={12} strokeWidth={2.6} class="tone-warning tone-text" />{/if}
            <span class={{ "label-hidden": cycle.number >= 100 && cycle.number % 5 > 0 }}>{cycle.number}</span>
          </a>
        {/each}
        {#each { length: placeholderCount }}<span></span>{/each}
      </div>
    </header>
    <ErrorNotice error={rows.error} />
    <PaginatedList items={run.criteria} pageSize={20}>
      {#snippet children(criteria)}
        {#each criteria as criterion (criterion.id)}
          {const { id: key, runnable, latest } = $derived(criterion)}
          <Disclosure>
            {#snippet summary()}
              <VerdictIcon verdict={latest?.verdict ?? (runnable ? "unrun" : "open")} />
              <CriterionName {criterion} />
              {#if runnable}
                <div class="tiles" aria-hidden="true">
                  {#each cycles as cycle (cycle.number)}
                    {const result = $derived(cycle.results[key])}
                    <span title={describeResult(cycle, result)}>
                      <ResultTile verdict={result?.verdict} ratio={getPassRatio(result)} />
                    </span>
                  {/each}
                  {#each { length: placeholderCount }, index}<span
                      class={["placeholder", { next: isRunning && !index }]}
                    ></span>{/each}
                </div>
              {/if}
            {/snippet}
            {#if latest}
              <CheckOutput check={latest} />
            {:else}
              <p class="muted">{runnable ? t("live-not-run") : t("live-no-command-hint")}</p>
            {/if}
          </Disclosure>
        {:else}
          <p class="muted empty-message">{t("live-no-criteria")}</p>
        {/each}
      {/snippet}
    </PaginatedList>
    {#if cycles.length}
      <footer class="row wrap muted small" aria-hidden="true">
        <span class="row"><ResultTile verdict="pass" />{t("live-passes")}</span>
        <span class="row"><ResultTile verdict="fail" ratio={0.5} />{t("live-legend-some")}</span>
        <span class="row"><ResultTile verdict="fail" />{t("live-fails")}</span>
        {#if cycles.some((cycle) => cycle.reverted)}
          <span class="row">
            <Undo size={12} strokeWidth={2.6} class="tone-warning tone-text" />{t("live-legend-reverted")}
          </span>
        {/if}
      </footer>
    {/if}
  </div>
</Card>

<style>
  .grid {
    --tile: 20px;
  }

  header {
    align-items: flex-end;
    padding: 13px 16px 8px;
    border-bottom: 1px solid var(--border);
  }

  .outcome {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }

  .tiles {
    display: grid;
    flex: none;
    grid-auto-columns: var(--tile);
    grid-auto-flow: column;
    gap: 4px;
    align-items: end;
    margin-left: 8px;
  }

  .tiles a {
    display: flex;
    flex-direction: column;
    align-items: center;
    color: var(--text-muted);
    font-size: 11px;
    text-decoration: none;
    white-space: nowrap;
  }

  .tiles a:hover {
    color: var(--accent);
    font-weight: 700;
  }

  .tiles a:not(:hover) .label-hidden {
    visibility: hidden;
  }

  .placeholder {
    height: var(--tile);
    border-radius: 4.5px;
    background: var(--surface-inset);
  }

  .next {
    border: 1.5px dashed var(--accent);
    background: var(--accent-background);
  }

  footer {
    --tile: 11px;
    justify-content: flex-end;
    gap: 4px 16px;
    padding: 8px 16px;
    border-top: 1px solid var(--border);
  }

  footer .row {
    gap: 5px;
  }

  .empty-message {
    padding: 16px;
  }
</style>
