<!-- @component Renders the code spans and code blocks of `text` inline. Other Markdown syntax is displayed literally. -->
<script lang="ts">
  import { splitCodeBlocks, splitCodeSpans } from "@/lib/markdown";

  let { text }: { text: string } = $props();
  const parts = $derived(
    splitCodeBlocks(text).flatMap((block, index) => [
      ...(index ? [{ isCode: false, text: "\n" }] : []),
      ...(block.isCode ? [block] : splitCodeSpans(block.text)),
    ]),
  );
</script>

{#each parts as part, index (index)}{#if part.isCode}<code class={{ leading: index === 0 }}>
      {part.text}
    </code>{:else}{part.text}{/if}{/each}

<style>
  code {
    padding: 1px 4px;
    border-radius: 4px;
    background: color-mix(in srgb, var(--border-strong) 14%, transparent);
  }
</style>
