<!-- @component A horizontal bar for a `ratio` from 0 to 1. -->
<script lang="ts">
  import type { Tone } from "@/lib/tone";

  let { label, ratio, tone = "accent" }: { label: string; ratio: number; tone?: Tone } = $props();
  const percentage = $derived(Math.round(Math.min(ratio || 0, 1) * 100));
</script>

<div class="meter tone-{tone}" role="progressbar" aria-label={label} aria-valuenow={percentage}>
  <div style:width="{percentage}%"></div>
</div>

<style>
  .meter {
    height: 4px;
    overflow: hidden;
    border-radius: 2px;
    background: var(--border);
  }

  .meter div {
    height: 100%;
    background: var(--tone-fill);
  }
</style>
