<!-- @component Why a proof failed, with the command's own output. -->
<script lang="ts">
  import type { FailedProof } from "@/bindings/runs";
  import { CodeBlock, MessageText } from "@/components";

  let { proof }: { proof: FailedProof } = $props();
</script>

<div class="stack tight">
  {#each proof.failures as failure, index (index)}<p><MessageText message={failure} /></p>{/each}
  {#if proof.output.trim()}<CodeBlock output text={proof.output} />{/if}
</div>
