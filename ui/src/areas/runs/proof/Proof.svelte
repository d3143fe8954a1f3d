<!-- @component The proof tab: receipt, reverted edits, frozen files, protections and held-out checks. -->
<script lang="ts">
  import type { PanelProps } from "../panel";
  import FrozenPaths from "./FrozenPaths.svelte";
  import HeldOutChecks from "./HeldOutChecks.svelte";
  import Protections from "./Protections.svelte";
  import Receipt from "./Receipt.svelte";
  import RevertedEdits from "./RevertedEdits.svelte";

  let { id, run }: PanelProps = $props();
</script>

{#if run.effective_config}<Receipt {id} {run} />{/if}
<RevertedEdits {id} />
<div class="columns" style:--column="360px">
  <FrozenPaths {id} resealable={run.actions.includes("reseal")} />
  <div class="stack">
    {#if run.effective_config}<Protections config={run.effective_config} />{/if}
    <HeldOutChecks {id} />
  </div>
</div>
