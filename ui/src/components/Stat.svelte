<!-- @component A labelled metric. `ratio` adds a meter for the used fraction of its cap. -->
<script lang="ts">
  import type { Tone } from "@/lib/tone";
  import Meter from "./Meter.svelte";

  let {
    label,
    value,
    hint,
    ratio,
    tone,
  }: { label: string; value: string; hint?: string; ratio?: number; tone?: Tone } = $props();
</script>

<div class="stat">
  <p class="muted small">{label}</p>
  <p><span class="value">{value}</span> <span class="muted small">{hint}</span></p>
  {#if ratio !== undefined}<Meter {label} {ratio} tone={tone ?? (ratio >= 0.9 ? "warning" : "accent")} />{/if}
</div>

<style>
  .stat {
    display: grid;
    grid-template-rows: auto 1fr;
    gap: 2px;
    min-width: 0;
  }

  .value {
    font-size: 19px;
    font-weight: 650;
    font-variant-numeric: tabular-nums;
    letter-spacing: -0.02em;
  }
</style>
