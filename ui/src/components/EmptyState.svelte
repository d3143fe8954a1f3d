<!-- @component A placeholder for an empty list, with optional actions. -->
<script lang="ts">
  import type { LucideIcon } from "@lucide/svelte";
  import type { Snippet } from "svelte";

  type Props = { icon: LucideIcon; title: string; hint?: string; actions?: Snippet };
  let { icon: Icon, title, hint, actions }: Props = $props();
</script>

<div class="empty stack tight">
  <span class="icon"><Icon size={22} /></span>
  <p><strong>{title}</strong></p>
  {#if hint}<p class="muted">{hint}</p>{/if}
  {#if actions}<div class="row">{@render actions()}</div>{/if}
</div>

<style>
  .empty {
    align-items: center;
    max-width: 460px;
    margin: 0 auto;
    padding: 44px 16px;
    text-align: center;
  }

  .icon {
    display: flex;
    margin-bottom: 6px;
    padding: 12px;
    border-radius: 14px;
    background: var(--accent-background);
    color: var(--accent);
  }

  .row {
    margin-top: 10px;
  }
</style>
