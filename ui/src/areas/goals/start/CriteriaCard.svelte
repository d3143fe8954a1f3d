<!-- @component The outcome and the full text of every command that the run can execute. -->
<script lang="ts">
  import OutcomeCard from "@/areas/runs/OutcomeCard.svelte";
  import type { StartPreview } from "@/bindings/goals";
  import { Card, InlineMarkdown } from "@/components";
  import { escapeInvisible } from "@/lib/format";
  import { formatMessage, t } from "@/lib/i18n";
  import LevelBadge from "../LevelBadge.svelte";

  let { preview }: { preview: StartPreview } = $props();
  const isOutcomeMultiline = $derived(preview.outcome.includes("\n"));
  const COMMAND_FIELDS = ["quick", "full", "setup"] as const;
</script>

<OutcomeCard outcome={preview.outcome} />
<Card title={t("goal-write-criteria")} hint={isOutcomeMultiline ? undefined : preview.outcome} flush>
  <ul class="list">
    {#each preview.score.criteria as { id, level, text, layer, note } (id)}
      <li class="row">
        <LevelBadge {level} />
        <div class="grow">
          <p><InlineMarkdown text={escapeInvisible(text)} /></p>
          <p class="muted small">
            {t(`wizard-layer-name-${layer}`)} ({id})
            {#if note}· <InlineMarkdown text={formatMessage(note)} />{/if}
          </p>
        </div>
      </li>
    {/each}
    {#each COMMAND_FIELDS as name (name)}
      {const text = $derived(preview[name])}
      {#if text}
        <li><span class="muted">{t(`goal-write-${name}`)}:</span> <InlineMarkdown text={escapeInvisible(text)} /></li>
      {/if}
    {/each}
    <li><span class="muted">{t("evidence-heading")}:</span> {formatMessage(preview.evidence)}</li>
  </ul>
</Card>
