<!-- @component The last known quota and reset time of each agent. Renders nothing if none is known. -->
<script lang="ts">
  import { commands } from "@/bindings/runs";
  import { Card, Meter } from "@/components";
  import { getNowEveryMinute } from "@/lib/clock";
  import { formatRelativeTime } from "@/lib/format";
  import { formatMessage, t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";

  const WARNING_FRACTION = 0.9;
  // A reset writes nothing to the ledger, so the clock also causes a refetch.
  const quotas = new Query(
    () => {
      getNowEveryMinute();
      return commands.listQuotas();
    },
    { live: true },
  );
</script>

{#if quotas.value?.length}
  <Card title={t("quota-title")} hint={t("quota-hint")}>
    <div class="columns" style:--column="240px">
      {#each quotas.value as quota (`${quota.agent} ${quota.id}`)}
        {const name = $derived(formatMessage(quota.name))}
        {const ratio = $derived(quota.used_fraction ?? 0)}
        <div class="quota">
          <strong>{name}</strong>
          <Meter label={name} {ratio} tone={ratio >= WARNING_FRACTION ? "warning" : "accent"} />
          <span class="small">{formatMessage(quota.description)}</span>
          <span class="small muted">
            {t("quota-reported", { time: formatRelativeTime(quota.reported_at, getNowEveryMinute()) })}
          </span>
        </div>
      {/each}
    </div>
  </Card>
{/if}

<style>
  .quota {
    display: grid;
    align-content: start;
    gap: 4px;
  }
</style>
