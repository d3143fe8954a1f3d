<script lang="ts">
  import { commands } from "@/bindings/runs";
  import { Card } from "@/components";
  import { Query } from "@/lib/query.svelte";
  import OutcomeCard from "../OutcomeCard.svelte";
  import type { PanelProps } from "../panel";
  import ActivityLog from "./ActivityLog.svelte";
  import CriteriaGrid from "./CriteriaGrid.svelte";
  import CycleProgress from "./CycleProgress.svelte";
  import RunTotals from "./RunTotals.svelte";

  let { id, run }: PanelProps = $props();

  let eventLimit = $state(24);
  const events = new Query(() => commands.listEvents(id, eventLimit), { live: true });
  const loadEarlier = $derived((events.value?.length ?? 0) >= eventLimit ? () => (eventLimit += 100) : undefined);
</script>

{#snippet goal()}
  <CriteriaGrid {id} {run} />
  <OutcomeCard outcome={run.outcome} />
{/snippet}

{#if run.effective_config}
  <Card flush>
    {#if run.status.state === "running" && run.status.is_live && !run.is_tracker_queue && events.value}<CycleProgress
        {run}
        events={events.value}
      />{/if}
    <RunTotals {run} config={run.effective_config} />
  </Card>
  <div class={{ split: !run.is_tracker_queue }}>
    {#if !run.is_tracker_queue}<div class="stack">{@render goal()}</div>{/if}
    <ActivityLog {id} {run} {events} {loadEarlier} />
  </div>
{:else}
  {@render goal()}
{/if}

<style>
  .split {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 16px;
    align-items: start;
  }

  @media (min-width: 1360px) {
    .split {
      grid-template-columns: minmax(0, 7fr) minmax(0, 5fr);
    }
  }
</style>
