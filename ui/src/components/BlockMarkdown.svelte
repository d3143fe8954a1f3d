<!-- @component Renders `text` with its line breaks, indentation, code spans and code blocks. -->
<script lang="ts">
  import { escapeInvisible } from "@/lib/format";
  import { splitCodeBlocks } from "@/lib/markdown";
  import CodeBlock from "./CodeBlock.svelte";
  import InlineMarkdown from "./InlineMarkdown.svelte";

  let { text }: { text: string } = $props();
</script>

{#each splitCodeBlocks(escapeInvisible(text)) as block, index (index)}
  {#if block.isCode}
    <CodeBlock text={block.text} />
  {:else}
    <p class="pre-wrap"><InlineMarkdown text={block.text.replace(/^\n+/, "").trimEnd()} /></p>
  {/if}
{/each}
