<!-- @component A check result that expands to its output. -->
<script lang="ts">
  import type { CheckResult } from "@/bindings/runs";
  import { Disclosure, InlineMarkdown } from "@/components";
  import { formatDuration } from "@/lib/format";
  import CheckOutput from "./CheckOutput.svelte";
  import { formatTestCounts } from "./states";
  import VerdictIcon from "./VerdictIcon.svelte";

  let { check, text }: { check: CheckResult; text: string | undefined } = $props();
  const testCounts = $derived(formatTestCounts(check.measures.tests));
</script>

<Disclosure>
  {#snippet summary()}
    <VerdictIcon verdict={check.verdict} />
    <div class="grow">
      <p><InlineMarkdown text={text ?? check.id} /></p>
      {#if testCounts}<p class="muted small">{testCounts}</p>{/if}
    </div>
    <span class="muted small number">{formatDuration(check.ms)}</span>
  {/snippet}
  <CheckOutput {check} />
</Disclosure>
