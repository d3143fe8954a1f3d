<!-- @component Text with the search matches highlighted. -->
<script lang="ts">
  import type { TextPart } from "@/bindings/sessions";
  import { sanitizeOutput } from "@/lib/format";

  let { parts }: { parts: TextPart[] } = $props();
</script>

{#each parts as part, index (index)}{#if part.matched}<mark>{sanitizeOutput(part.text)}</mark>{:else}{sanitizeOutput(
      part.text,
    )}{/if}{/each}
