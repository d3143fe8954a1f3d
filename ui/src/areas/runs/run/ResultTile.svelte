<!-- @component One criterion in one cycle: solid if it passed, and otherwise filled to the `ratio` of passed tests. -->
<script lang="ts">
  import type { Verdict } from "@/bindings/runs";

  let { verdict, ratio = 0 }: { verdict: Verdict | undefined; ratio?: number } = $props();
</script>

<span class={["tile", verdict ?? "unrun"]} style:--level="{Math.min(ratio, 0.85) * 100}%"></span>

<style>
  .tile {
    display: block;
    width: var(--tile);
    height: var(--tile);
    border-radius: calc(var(--tile) / 4.5);
  }

  .pass {
    background: var(--success-fill);
  }

  .fail {
    border: 1px solid color-mix(in srgb, var(--danger-fill) 75%, var(--surface));
    background: linear-gradient(to top, var(--success-fill) var(--level), var(--danger-background) var(--level))
      padding-box;
  }

  .partial {
    background: linear-gradient(135deg, var(--success-fill) 50%, var(--warning-fill) 50%);
  }

  .unrun {
    background: radial-gradient(circle, var(--border-strong) 1.2px, transparent 2px);
  }
</style>
