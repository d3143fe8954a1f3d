<script lang="ts">
  import type { Snippet } from "svelte";

  type Props = {
    title?: string;
    hint?: string;
    /** Removes the padding, for a table or list that extends to the edges. */
    flush?: boolean;
    actions?: Snippet;
    children?: Snippet;
  };
  let { title, hint, flush, actions, children }: Props = $props();
</script>

<section class={["card", { flush }]}>
  {#if title}
    <header class="row wrap">
      <div class="heading">
        <h2>{title}</h2>
        {#if hint}<p class="muted small">{hint}</p>{/if}
      </div>
      {#if actions}<div class="row wrap">{@render actions()}</div>{/if}
    </header>
  {/if}
  {#if children}<div class={["body", { stack: !flush }]}>{@render children()}</div>{/if}
</section>

<style>
  .card {
    min-width: 0;
    border: 1px solid var(--border);
    border-radius: var(--radius-large);
    background: var(--surface);
    box-shadow: var(--shadow);
  }

  header {
    padding: 13px 16px;
  }

  .heading {
    flex: 1 1 120px;
    min-width: 0;
  }

  .body {
    gap: 12px;
    padding: 16px;
  }

  header + .body {
    padding-top: 0;
  }

  .flush {
    overflow: clip;
  }

  .flush > .body {
    padding: 0;
  }

  .flush > header + .body {
    border-top: 1px solid var(--border);
  }
</style>
