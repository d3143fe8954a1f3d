<!-- @component The part of a report that charts the run's time by kind, and its time and cost by cycle. -->
<script lang="ts">
  import type { ReportSpending, TimeKind } from "@/bindings/runs";
  import { Card, MessageText } from "@/components";
  import { formatMessage, t } from "@/lib/i18n";

  let { spending }: { spending: ReportSpending } = $props();
  const { total_time, time_shares, cycle_groups, notes } = $derived(spending);
  const hasCost = $derived(cycle_groups.some((group) => group.cost));
</script>

{#snippet segment(kind: TimeKind | "cost", ratio: number | null)}
  {#if ratio}<span style:width="{ratio * 100}%" style:background="var(--chart-{kind})"></span>{/if}
{/snippet}

{#snippet swatch(kind: TimeKind)}<span class="swatch" style:background="var(--chart-{kind})"></span>{/snippet}

{#if time_shares.length}
  <Card title={t("report-time-heading")} hint={t("report-time-hint", { time: total_time })}>
    <div class="bar total">
      {#each time_shares as { kind, ratio } (kind)}{@render segment(kind, ratio)}{/each}
    </div>
    <dl>
      {#each time_shares as { kind, label, duration, percentage } (kind)}
        <div>
          <dt class="row muted small">{@render swatch(kind)}{formatMessage(label)}</dt>
          <dd><strong>{duration}</strong> <span class="muted small">{percentage}</span></dd>
        </div>
      {/each}
    </dl>
  </Card>
{/if}
{#if cycle_groups.length}
  <Card title={hasCost ? t("report-by-cycle-heading") : t("report-time-by-cycle-heading")} flush>
    <table class="small">
      <thead>
        <tr>
          <th>{t("report-cycle")}</th>
          <td class="chart"></td>
          <th class="number">{@render swatch("agent")} {t("report-time-agent")}</th>
          <th class="number">{@render swatch("checks")} {t("report-time-checks")}</th>
          {#if hasCost}
            <th class="number">{t("report-tokens")}</th>
            <td class="chart cost"></td>
            <th class="number">{t("report-cost")}</th>
          {/if}
        </tr>
      </thead>
      <tbody>
        {#each cycle_groups as group (group.numbers)}
          <tr>
            <th scope="row">{group.numbers}</th>
            <td>
              <div class="bar">
                {@render segment("agent", group.agent_ratio)}{@render segment("checks", group.check_ratio)}
              </div>
            </td>
            <td class="number">{group.agent_time}</td>
            <td class="number">{group.check_time}</td>
            {#if hasCost}
              <td class="number">{group.tokens || "–"}</td>
              <td><div class="bar">{@render segment("cost", group.cost_ratio)}</div></td>
              <td class="number">{group.cost || "–"}</td>
            {/if}
          </tr>
        {/each}
      </tbody>
    </table>
    {#if notes.length}
      <footer class="muted small">
        {#each notes as message, index (index)}<p><MessageText {message} /></p>{/each}
      </footer>
    {/if}
  </Card>
{/if}

<style>
  .bar {
    display: flex;
    gap: 1px;
    height: 10px;
  }

  .bar span {
    min-width: 2px;
    border-radius: 2px;
  }

  .total {
    gap: 2px;
    height: 22px;
  }

  .swatch {
    display: inline-block;
    flex: none;
    width: 9px;
    height: 9px;
    border-radius: 2px;
  }

  dl {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(180px, 1fr));
    gap: 8px 16px;
  }

  dt {
    gap: 6px;
  }

  dd {
    padding-left: 15px;
  }

  th,
  td {
    padding: 5px 8px;
  }

  th {
    white-space: nowrap;
  }

  tr > :first-child {
    padding-left: 16px;
  }

  tr > :last-child {
    padding-right: 16px;
  }

  .chart {
    width: 100%;
    min-width: 80px;
  }

  .chart.cost {
    width: auto;
    min-width: 10vw;
  }

  footer {
    padding: 10px 16px;
    border-top: 1px solid var(--border);
  }
</style>
