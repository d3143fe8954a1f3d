<!-- @component The reasons for a check's verdict, and the tail of its output. -->
<script lang="ts">
  import type { CheckResult } from "@/bindings/runs";
  import { CodeBlock, MessageText } from "@/components";
  import { t } from "@/lib/i18n";

  let { check }: { check: CheckResult } = $props();
</script>

{#each check.reasons as reason, index (index)}<p><MessageText message={reason} /></p>{/each}
{#if check.undecided.length}<p>{t("live-undecided", { parts: check.undecided.join("; ") })}</p>{/if}
{#if check.tail.trim()}
  <CodeBlock output text={check.tail} />
{:else}
  <p class="muted small">{t("live-no-output")}</p>
{/if}
