<!-- @component The runs that are queued to execute sequentially. Renders nothing if there are none. -->
<script lang="ts">
  import Play from "@lucide/svelte/icons/play";
  import X from "@lucide/svelte/icons/x";
  import { commands, type Lineup } from "@/bindings/runs";
  import { Badge, Button, Card } from "@/components";
  import { getBaseName } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { buildHref } from "@/lib/router.svelte";
  import HostBadge from "../HostBadge.svelte";
  import ReorderButtons from "../ReorderButtons.svelte";
  import StateBadge from "../StateBadge.svelte";
  import LineupHosts from "./LineupHosts.svelte";

  let { lineup }: { lineup: Lineup } = $props();
  const order = $derived(lineup.runs.map(({ id }) => id));
</script>

{#if lineup.runs.length}
  <Card title={t("board-line-up")} hint={t("board-line-up-hint")} flush>
    {#snippet actions()}
      {#if lineup.is_running}
        <Badge tone="accent">{t("board-line-up-going")}</Badge>
      {:else}
        <Button kind="primary" icon={Play} onclick={commands.startLineup}>{t("board-line-up-start")}</Button>
      {/if}
    {/snippet}
    <ol class="list">
      {#each lineup.runs as run, index (run.id)}
        <li class="row">
          <span class="muted number">{index + 1}</span>
          <a class="truncate" href={buildHref("/run", { id: run.id })}>{run.title}</a>
          <span class="muted small grow truncate">{getBaseName(run.project)}</span>
          <HostBadge host={run.host} />
          <StateBadge status={run} />
          <ReorderButtons {order} item={run.id} name={run.title} onchange={commands.reorderLineup} />
          <Button
            kind="quiet"
            small
            icon={X}
            label={t("board-line-up-remove", { name: run.title })}
            onclick={() => commands.reorderLineup(order.filter((id) => id !== run.id))}
          />
        </li>
      {/each}
    </ol>
    <LineupHosts selectedNames={lineup.hosts} />
  </Card>
{/if}
