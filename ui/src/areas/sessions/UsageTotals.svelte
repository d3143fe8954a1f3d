<!-- @component Token usage of one or more sessions. `children` adds metrics, and `note` a line below them. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Measurement, Usage } from "@/bindings/sessions";
  import { Card, Notice, Stat } from "@/components";
  import { formatNumber, formatPercent } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { formatCost } from "./shared";

  type Props = {
    usage: Usage;
    measurement: Pick<Measurement, "cache_ratio" | "cost" | "lower_bound" | "unreadable_lines">;
    note?: string;
    children?: Snippet;
  };
  let { usage, measurement, note, children }: Props = $props();
</script>

<Card>
  <div class="columns stats">
    <Stat label={t("sessions-input")} value={formatNumber(usage.input)} />
    <Stat label={t("sessions-cache-read")} value={formatNumber(usage.cache_read)} />
    <Stat label={t("sessions-cache-write")} value={formatNumber(usage.cache_write)} />
    <Stat label={t("sessions-output")} value={formatNumber(usage.output)} />
    <Stat
      label={t("sessions-cache-ratio")}
      value={measurement.cache_ratio === null ? "–" : formatPercent(measurement.cache_ratio)}
    />
    <Stat label={t("sessions-calls")} value={formatNumber(usage.model_calls)} />
    <Stat label={t("sessions-compactions")} value={formatNumber(usage.compactions)} />
    <Stat label={t("costs-total")} value={formatCost(measurement.cost)} />
    {@render children?.()}
  </div>
  {#if note}<p class="muted small">{note}</p>{/if}
</Card>
{#if measurement.lower_bound}<Notice title={t("sessions-lower-bound")} />{/if}
{#if measurement.unreadable_lines}<Notice
    tone="warning"
    title={t("sessions-unreadable-lines", { n: measurement.unreadable_lines })}
  />{/if}

<style>
  .stats {
    --column: 124px;
  }
</style>
