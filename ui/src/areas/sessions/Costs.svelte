<!-- @component The cost of all sessions in a period: a chart by day, and a table by project, model, run or day. -->
<script lang="ts">
  import CircleDollarSign from "@lucide/svelte/icons/circle-dollar-sign";
  import { commands, type CostBreakdown, type CostGroup } from "@/bindings/sessions";
  import { Card, Chart, EmptyState, Field, Notice, Page, QueryResult, Stat, Tabs, WarningNotice } from "@/components";
  import { appearance } from "@/lib/appearance.svelte";
  import { formatCompactNumber, formatNumber } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { route, setParams } from "@/lib/router.svelte";
  import CostTable from "./CostTable.svelte";
  import { formatCost } from "./shared";

  // The filters are stored in the route, so that navigating back from a run restores them.
  let { days = "30", by: grouping = "project" } = $state({ ...route.params });
  const saveFiltersToRoute = () => setParams({ days, by: grouping });
  const report = new Query(() => commands.getCostReport(Number(days) || null, appearance.lang));

  const tabs = $derived([
    { id: "project", label: t("sessions-project") },
    { id: "model", label: t("costs-model") },
    { id: "run", label: t("costs-run") },
    { id: "day", label: t("costs-day") },
  ]);

  function selectGroups({ by_project, by_model, by_run, by_day }: CostBreakdown) {
    const groups: Record<string, CostGroup[]> = { model: by_model, run: by_run, day: [...by_day].reverse() };
    return groups[grouping] ?? by_project;
  }
</script>

<Page title={t("costs-title")} subtitle={t("costs-subtitle")}>
  <div class="period" onchange={saveFiltersToRoute}>
    <Field label={t("sessions-when")}>
      <select bind:value={days}>
        {#each [7, 30, 90] as dayCount (dayCount)}<option value={String(dayCount)}>
            {t("sessions-last-days", { n: dayCount })}
          </option>{/each}
        <option value="all">{t("sessions-any-time")}</option>
      </select>
    </Field>
  </div>
  <QueryResult query={report}>
    {#snippet children({ costs, chart, lower_bound, problems })}
      {#each problems.slice(0, 3) as problem, index (index)}
        <WarningNotice message={problem} />
      {/each}
      {#if costs.by_day.length}
        <Card>
          <div class="columns stats">
            <Stat label={t("costs-total")} value={formatCost(costs.total)} />
            <Stat label={t("sessions-tokens")} value={formatCompactNumber(costs.total.total_tokens)} />
            <Stat label={t("sessions-calls")} value={formatNumber(costs.total.usage.model_calls)} />
          </div>
        </Card>
        {#if costs.unpriced_models.length}
          <Notice tone="warning" title={t("costs-unpriced-models", { models: costs.unpriced_models.join(", ") })} />
        {/if}
        {#if chart}<Card title={t("costs-chart")}><Chart svg={chart} label={t("costs-chart")} /></Card>{/if}
        <Tabs label={t("costs-group-by")} {tabs} bind:value={grouping} onchange={saveFiltersToRoute}>
          {#if selectGroups(costs).length}
            <CostTable heading={tabs.find((tab) => tab.id === grouping)?.label ?? ""} groups={selectGroups(costs)} />
          {:else}
            <EmptyState icon={CircleDollarSign} title={t("costs-no-run-sessions")} />
          {/if}
        </Tabs>
        {#if lower_bound}<Notice title={t("sessions-lower-bound")} />{/if}
      {:else}
        <EmptyState icon={CircleDollarSign} title={t("costs-none")} />
      {/if}
      <p class="muted small source">{t("costs-source", { date: costs.prices_date, path: costs.overrides_path })}</p>
    {/snippet}
  </QueryResult>
</Page>

<style>
  .period {
    max-width: 220px;
  }

  .stats {
    --column: 160px;
  }

  .source {
    overflow-wrap: anywhere;
  }
</style>
