<!-- @component One bar per recent cycle, whose height is the mean pass ratio of the checks. -->
<script lang="ts">
  import { commands, type CycleRow, type RunSummary } from "@/bindings/runs";
  import { Query } from "@/lib/query.svelte";
  import { getPassRatio } from "../states";

  let { run }: { run: RunSummary } = $props();

  const BAR_COUNT = 16;
  const id = $derived(run.id);
  const latestCycle = $derived(run.cycles);
  const cycles = new Query(() => commands.listCycleRows(id, latestCycle, BAR_COUNT));

  /** A check that did not run in a cycle retains its previous result. */
  function computeBars(rows: CycleRow[]) {
    const latestResults: CycleRow["results"] = {};
    return rows.map(({ number, results, progressed, reverted }) => {
      const ratios = Object.values(Object.assign(latestResults, results)).map(getPassRatio);
      const ratio = ratios.reduce((sum, value) => sum + value, 0) / (ratios.length || 1);
      return { number, ratio, tone: reverted ? "warning" : progressed ? "success" : "neutral" };
    });
  }
</script>

<div aria-hidden="true">
  {#each computeBars(cycles.value ?? []) as { number, ratio, tone } (number)}
    <span class="tone-{tone}" style:height="{3 + ratio * 19}px"></span>
  {/each}
</div>

<style>
  div {
    display: flex;
    align-items: flex-end;
    gap: 2px;
    height: 22px;
  }

  span {
    width: 5px;
    border-radius: 1.5px;
    background: var(--tone-fill);
  }

  .tone-neutral {
    opacity: 0.5;
  }
</style>
