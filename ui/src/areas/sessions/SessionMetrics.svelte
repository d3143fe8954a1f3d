<!-- @component A session's usage totals, context and cache charts, and cache misses. -->
<script lang="ts">
  import { commands } from "@/bindings/sessions";
  import { Card, Chart, QueryResult, Stat } from "@/components";
  import { appearance } from "@/lib/appearance.svelte";
  import {
    formatBytes,
    formatCompactNumber,
    formatDateTime,
    formatDuration,
    formatNumber,
    formatPercent,
  } from "@/lib/format";
  import { formatMessage, t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import UsageTotals from "./UsageTotals.svelte";

  let { file }: { file: string } = $props();
  const metrics = new Query(() => commands.getSessionFigures(file, appearance.lang));
</script>

<QueryResult query={metrics}>
  {#snippet children({ measure, charts, losses })}
    {const { usage, peak_context: peak, context_window: contextWindow } = $derived(measure)}
    {const notes = $derived([
      measure.models.join(", "),
      contextWindow
        ? t("sessions-peak-of-window", {
            tokens: formatCompactNumber(peak),
            share: formatPercent(peak / contextWindow),
          })
        : t("sessions-peak", { tokens: formatCompactNumber(peak) }),
      measure.subagents.length && t("sessions-with-subagents", { n: measure.subagents.length }),
    ])}
    <UsageTotals {usage} measurement={measure} note={notes.filter(Boolean).join(" · ")}>
      <Stat label={t("sessions-turns")} value={formatNumber(measure.turns)} />
      <Stat label={t("sessions-duration")} value={formatDuration(measure.duration_ms)} />
      <Stat label={t("sessions-tool-output")} value={formatBytes(measure.tool_output_bytes)} />
    </UsageTotals>

    {#if charts}
      <Card title={t("sessions-chart-context")} hint={t("sessions-chart-context-hint")}>
        <Chart svg={charts.context} label={t("sessions-chart-context")} />
      </Card>
      <Card title={t("sessions-chart-cache")} hint={t("sessions-chart-cache-hint")}>
        <Chart svg={charts.cache} label={t("sessions-chart-cache")} />
      </Card>
    {/if}
    {#if losses.length}
      <Card flush title={t("sessions-losses")} hint={t("sessions-losses-hint")}>
        <table>
          <thead>
            <tr>
              <th class="number">{t("sessions-chart-call")}</th>
              <th>{t("sessions-time")}</th>
              <th class="number">{t("sessions-tokens")}</th>
              <th>{t("sessions-why")}</th>
            </tr>
          </thead>
          <tbody>
            {#each losses as [point, reason] (point.call)}
              <tr>
                <td class="number">{formatNumber(point.call)}</td>
                <td class="truncate">{formatDateTime(point.time)}</td>
                <td class="number">{formatNumber(point.cache_loss?.tokens ?? 0)}</td>
                <td>{formatMessage(reason)}</td>
              </tr>
            {/each}
          </tbody>
        </table>
      </Card>
    {/if}
  {/snippet}
</QueryResult>
