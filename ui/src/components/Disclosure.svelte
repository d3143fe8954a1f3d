<!-- @component An expandable row. Its children are mounted only while it is open. -->
<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import { untrack, type Snippet } from "svelte";

  type Props = { startOpen?: boolean; flush?: boolean; summary: Snippet; children: Snippet };
  let { startOpen = false, flush, summary, children }: Props = $props();
  let open = $state(untrack(() => startOpen));
</script>

<details bind:open>
  <summary class="row"><ChevronRight size={15} class="muted" />{@render summary()}</summary>
  {#if open}<div class={{ "padded stack tight": !flush }}>{@render children()}</div>{/if}
</details>

<style>
  :global(details) + details {
    border-top: 1px solid var(--border);
  }

  summary {
    padding: 9px 16px 9px 12px;
    outline-offset: -2px;
    list-style: none;
  }

  summary::-webkit-details-marker {
    display: none;
  }

  [open] > summary > :global(:first-child) {
    rotate: 90deg;
  }

  .padded {
    padding: 0 16px 12px 35px;
  }
</style>
