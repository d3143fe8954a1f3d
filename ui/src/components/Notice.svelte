<!-- @component An inline message with optional actions. -->
<script lang="ts">
  import type { LucideIcon } from "@lucide/svelte";
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import Info from "@lucide/svelte/icons/info";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import type { Snippet } from "svelte";
  import type { Tone } from "@/lib/tone";
  import InlineMarkdown from "./InlineMarkdown.svelte";

  type Props = { tone?: Tone; icon?: LucideIcon; title?: string; actions?: Snippet; children?: Snippet };
  let { tone = "neutral", icon, title, actions, children }: Props = $props();

  const ICONS = { neutral: Info, accent: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert };
  const Icon = $derived(icon ?? ICONS[tone]);
</script>

<div class="notice tone-{tone}" role={tone === "danger" ? "alert" : undefined}>
  <div class="content">
    <span class="icon"><Icon size={17} /></span>
    <div class="grow">
      {#if title}<p class="pre-wrap"><strong><InlineMarkdown text={title} /></strong></p>{/if}
      {@render children?.()}
    </div>
  </div>
  {#if actions}<div class="actions row wrap">{@render actions()}</div>{/if}
</div>

<style>
  .notice {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px 14px;
    padding: 11px 14px;
    border: 1px solid color-mix(in srgb, var(--tone-fill) 30%, var(--tone-background));
    border-radius: var(--radius-large);
    background: var(--tone-background);
    overflow-wrap: anywhere;
  }

  /* The actions wrap below the text when they would leave it less than its basis. */
  .content {
    display: flex;
    flex: 1 1 var(--notice-text-width, 360px);
    gap: 10px;
    min-width: 0;
  }

  .actions {
    margin-left: auto;
  }

  .actions:not(:has(:global(*))) {
    display: none;
  }

  .icon {
    display: flex;
    padding-top: 2px;
    color: var(--tone);
  }
</style>
