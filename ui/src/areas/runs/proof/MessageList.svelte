<script lang="ts">
  import { InlineMarkdown } from "@/components";

  let { lines }: { lines: string[] } = $props();
</script>

<ul>
  {#each lines as text, index (index)}<li><InlineMarkdown {text} /></li>{/each}
</ul>

<style>
  ul {
    display: grid;
    gap: 3px;
    padding-left: 18px;
    font-size: 13px;
  }
</style>
