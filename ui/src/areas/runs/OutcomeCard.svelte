<!-- @component An outcome of several lines, such as a bug report, folded. It is empty for an outcome of one line. -->
<script lang="ts">
  import { BlockMarkdown, Card, Disclosure } from "@/components";
  import { t } from "@/lib/i18n";

  let { outcome }: { outcome: string } = $props();
  const lineCount = $derived(outcome.split("\n").length);
</script>

{#if lineCount > 1}
  <Card flush>
    <Disclosure>
      {#snippet summary()}
        <strong>{t("goal-write-outcome")}</strong>
        <span class="muted">{t("wizard-line-count", { count: lineCount })}</span>
      {/snippet}
      <BlockMarkdown text={outcome} />
    </Disclosure>
  </Card>
{/if}
