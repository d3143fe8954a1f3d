<!--
@component Preformatted text with invisible characters escaped. With `output`, strips ANSI escapes and scrolls to the
end.
-->
<script lang="ts">
  import { escapeInvisible, sanitizeOutput } from "@/lib/format";
  import CopyButton from "./CopyButton.svelte";

  type Props = {
    text: string;
    output?: boolean;
    copy?: boolean;
    /** Removes the maximum height, for text that the user must see in full. */
    unbounded?: boolean;
  };
  let { text, output, copy, unbounded }: Props = $props();

  function scrollToEnd(block: HTMLElement) {
    if (output && text) block.scrollTop = block.scrollHeight;
  }
</script>

<div class="code">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
  <pre class={["pre-wrap grow", { unbounded }]} tabindex={unbounded ? undefined : 0} {@attach scrollToEnd}>{(output
      ? sanitizeOutput(text)
      : escapeInvisible(text)
    ).trimEnd()}</pre>
  {#if copy}<div class="copy"><CopyButton {text} /></div>{/if}
</div>

<style>
  .code {
    display: flex;
    min-width: 0;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--surface-inset);
  }

  pre {
    max-height: 300px;
    padding: 9px 12px;
    overflow-y: auto;
  }

  .unbounded {
    max-height: none;
  }

  .copy {
    padding: 4px;
  }
</style>
