<!-- @component A two-column layout with the goal's score in the second column. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  let { scorePanel, children }: { scorePanel: Snippet; children: Snippet } = $props();
</script>

<div class="split">
  <div class="stack">{@render children()}</div>
  {@render scorePanel()}
</div>

<style>
  .split {
    display: grid;
    grid-template-columns: minmax(0, 1fr) clamp(230px, 29%, 320px);
    gap: 18px;
    align-items: start;
    /* Disables ligatures, so that `->` is distinguishable from `→`. */
    font-variant-ligatures: none;
  }
</style>
