<script lang="ts">
  import type { LucideIcon } from "@lucide/svelte";
  import type { Snippet } from "svelte";
  import type { Tone } from "@/lib/tone";

  let { tone = "neutral", icon: Icon, children }: { tone?: Tone; icon?: LucideIcon; children: Snippet } = $props();
</script>

<span class="badge tone-{tone}">
  {#if Icon}<Icon size={13} strokeWidth={2.4} />{/if}
  {@render children()}
</span>

<style>
  .badge {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 5px;
    padding: 2px 8px;
    border-radius: 99px;
    background: var(--tone-background);
    color: var(--tone);
    font-size: 12px;
    font-weight: 600;
    white-space: nowrap;
  }
</style>
