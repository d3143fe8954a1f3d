<!-- @component The criteria that the agent suggested, each with its level. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import { commands, type FormRow } from "@/bindings/goals";
  import { Button, Card, InlineMarkdown } from "@/components";
  import { escapeInvisible } from "@/lib/format";
  import { formatMessage, t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import LevelBadge from "../LevelBadge.svelte";
  import type { DraftEditor } from "./editor.svelte";

  let { editor }: { editor: DraftEditor } = $props();
  const preview = new Query(() => commands.previewDraft(editor.snapshot));

  function acceptRows(rows: FormRow[]) {
    editor.form.criteria = [...editor.form.criteria.filter(({ text }) => text), ...rows];
    editor.draft.suggested = editor.draft.suggested.filter((row) => !rows.includes(row));
  }
</script>

<Card
  title={t("wizard-suggested")}
  hint={preview.value && t("wizard-suggested-hint", { level: preview.value.level_with_suggested })}
  flush
>
  <ul class="list">
    {#each editor.draft.suggested as row, index (row)}
      {const score = $derived(preview.value?.suggested[index])}
      <li class="row">
        <LevelBadge level={score?.level} />
        <div class="grow">
          <p><InlineMarkdown text={escapeInvisible(row.text)} /></p>
          <p class="muted small">
            {t(`wizard-layer-name-${row.layer}`)}
            {#if score?.note}· <InlineMarkdown text={formatMessage(score.note)} />{/if}
          </p>
        </div>
        <Button
          small
          kind="quiet"
          icon={Plus}
          label={t("wizard-take", { command: row.text })}
          onclick={() => acceptRows([row])}
        />
      </li>
    {/each}
    <li class="row">
      <Button kind="primary" onclick={() => acceptRows(editor.draft.suggested)}>{t("wizard-take-all")}</Button>
      <Button onclick={() => (editor.draft.suggested = [])}>{t("ui-dismiss")}</Button>
    </li>
  </ul>
</Card>
