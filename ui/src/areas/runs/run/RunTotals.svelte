<!-- @component The run's totals, relative to its caps. -->
<script lang="ts">
  import type { EffectiveConfig, RunView } from "@/bindings/runs";
  import { Stat } from "@/components";
  import { formatCompactNumber, formatDollars, formatDuration, formatNumber, formatPercent } from "@/lib/format";
  import { t } from "@/lib/i18n";

  let { run, config }: { run: RunView; config: EffectiveConfig } = $props();
  const { status } = $derived(run);
  const { caps } = $derived(config);
  const tokens = $derived(status.total_tokens);
  const billedUsd = $derived((status.usd ?? 0) - (status.subscription_usd ?? 0));
  // A cycle of new work with no measurable result counts as a half, which is displayed once it adds up to a cycle.
  const stalledCycleCount = $derived(Math.floor(run.stalled_cycle_count ?? 0));

  const toStatProps = (used: number, cap: number, formatAmount: (amount: number) => string) => ({
    value: formatAmount(used),
    hint: t("live-cap-value", { cap: formatAmount(cap) }),
    ratio: used / cap,
  });
</script>

<div class="totals">
  <Stat
    label={t("live-passing")}
    value={status.runnable_count ? formatNumber(status.passing_count) : "–"}
    hint={status.runnable_count ? t("live-of", { cap: status.runnable_count }) : undefined}
    ratio={status.passing_count / status.runnable_count}
    tone="success"
  />
  <Stat label={t("live-cycles")} {...toStatProps(status.cycles, caps.cycles, formatNumber)} />
  <Stat label={t("live-time")} {...toStatProps(status.active_ms, caps.total_ms, formatDuration)} />
  {#if tokens}
    {const cached = $derived(formatPercent(run.cache_ratio ?? 0))}
    <Stat label={t("live-tokens", { cached })} {...toStatProps(tokens, caps.tokens, formatCompactNumber)} />
  {/if}
  {#if billedUsd > 0 && !caps.is_usd_explicit}
    <Stat label={t("live-money")} {...toStatProps(billedUsd, caps.usd ?? 0, formatDollars)} />
  {/if}
  {#if status.usd && caps.is_usd_explicit}
    {const label = $derived(billedUsd > 0 ? t("costs-total") : t("costs-api-equivalent"))}
    <Stat {label} {...toStatProps(status.usd, caps.usd ?? 0, formatDollars)} />
  {:else if status.subscription_usd}
    <Stat label={t("costs-api-equivalent")} value={formatDollars(status.subscription_usd)} />
  {/if}
  {#if status.unpriced_tokens}
    <Stat label={t("costs-unpriced-count")} value={formatCompactNumber(status.unpriced_tokens)} />
  {/if}
  {#if stalledCycleCount && status.state !== "done"}
    <Stat label={t("live-stall")} {...toStatProps(stalledCycleCount, caps.stall, formatNumber)} />
  {/if}
</div>

<style>
  .totals {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(150px, 1fr));
    gap: 14px 22px;
    padding: 14px 16px 16px;
  }
</style>
