<!-- @component The layout of a screen: heading, actions and content. The heading gets focus on mount. -->
<script lang="ts">
  import ChevronLeft from "@lucide/svelte/icons/chevron-left";
  import type { Snippet } from "svelte";

  type Props = {
    title: string;
    subtitle?: string | Snippet;
    back?: { href: string; label: string };
    /** Limits the width, for forms and running text. */
    narrow?: boolean;
    /** Sets the height to the viewport's, for content with its own scrolling. */
    fill?: boolean;
    actions?: Snippet;
    children: Snippet;
  };
  let { title, subtitle, back, narrow, fill, actions, children }: Props = $props();

  function focusHeading(heading: HTMLElement) {
    if (!document.activeElement?.closest("main")) heading.focus();
  }
</script>

<div class={["page stack", { narrow, fill }]}>
  <header class="stack tight">
    {#if back}<a class="back row small" href={back.href}><ChevronLeft size={14} />{back.label}</a>{/if}
    <div class="title">
      <h1 class="grow" tabindex="-1" {@attach focusHeading}>{title}</h1>
      {#if actions}<div class="actions row">{@render actions()}</div>{/if}
    </div>
    {#if typeof subtitle === "string"}
      <p class="muted">{subtitle}</p>
    {:else if subtitle}
      <div class="row wrap muted">{@render subtitle()}</div>
    {/if}
  </header>
  {@render children()}
</div>

<style>
  .page {
    max-width: 1360px;
    margin: 0 auto;
    padding: 24px 28px 28px;
  }

  .narrow {
    max-width: 880px;
  }

  .fill {
    height: 100%;
  }

  .title {
    display: flex;
    align-items: flex-start;
    gap: 20px;
  }

  /* The buttons are taller than the heading, and must not move the subtitle down. */
  .actions {
    margin-block: -3px;
  }

  .back {
    gap: 2px;
    align-self: flex-start;
    margin-left: -3px;
    color: var(--text-muted);
    text-decoration: none;
  }
</style>
