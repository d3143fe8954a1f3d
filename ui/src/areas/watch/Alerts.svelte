<!-- @component The alert log: active alerts, then past ones. -->
<script lang="ts">
  import BellOff from "@lucide/svelte/icons/bell-off";
  import Smartphone from "@lucide/svelte/icons/smartphone";
  import { commands, type Alert } from "@/bindings/watch";
  import { Button, Card, EmptyState, Page, PaginatedList, QueryResult } from "@/components";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { buildHref } from "@/lib/router.svelte";
  import AlertRow from "./AlertRow.svelte";

  const log = new Query(commands.listAlerts, { live: true });
  const isActiveAlert = (alert: Alert) =>
    alert.ended_at === null && !alert.dismissed && !alert.is_acknowledged && !alert.is_informational;
</script>

{#snippet alertList(alerts: Alert[], isActive: boolean)}
  <PaginatedList items={alerts} pageSize={30}>
    {#snippet children(page)}
      <ul class="list">
        {#each page as alert (alert.id)}<AlertRow {alert} {isActive} />{/each}
      </ul>
    {/snippet}
  </PaginatedList>
{/snippet}

<Page title={t("watch-title")} subtitle={t("watch-subtitle")}>
  {#snippet actions()}
    <Button icon={Smartphone} href={buildHref("/settings", { section: "alerts" })}>{t("watch-set-up-channels")}</Button>
  {/snippet}
  <QueryResult query={log}>
    {#snippet children(alerts)}
      {const activeAlerts = $derived(alerts.filter(isActiveAlert))}
      {const pastAlerts = $derived(alerts.filter((alert) => !isActiveAlert(alert)))}
      {#if activeAlerts.length}
        <Card title={t("watch-now")} flush>{@render alertList(activeAlerts, true)}</Card>
      {:else}
        <Card><EmptyState icon={BellOff} title={t("watch-none")} hint={t("watch-none-hint")} /></Card>
      {/if}
      {#if pastAlerts.length}
        <Card title={t("watch-earlier")} flush>{@render alertList(pastAlerts, false)}</Card>
      {/if}
    {/snippet}
  </QueryResult>
</Page>
