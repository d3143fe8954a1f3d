<script lang="ts">
  import { Card, Toggle } from "@/components";
  import { t } from "@/lib/i18n";
  import type { StepProps } from "./jobs.svelte";
  import PathList from "./PathList.svelte";
  import TextRows from "./TextRows.svelte";

  let { editor }: StepProps = $props();
  const survey = $derived(editor.survey.value);
  const otherFrozenPaths = $derived(editor.assessment.value?.other_frozen_paths ?? []);
  const getInputText = (field: string) => editor.draft.pending_inputs?.[field] ?? "";

  function setInputText(field: string, text: string) {
    editor.draft.pending_inputs = { ...editor.draft.pending_inputs, [field]: text };
  }
</script>

<Card>
  <PathList
    label={t("wizard-frozen")}
    hint={t("wizard-frozen-hint")}
    proposed={survey?.frozen}
    bind:paths={editor.form.frozen}
    bind:inputText={() => getInputText("frozen"), (text) => setInputText("frozen", text)}
  />
  {#if otherFrozenPaths.length}<p>{t("wizard-other-frozen")}: <code>{otherFrozenPaths.join(", ")}</code></p>{/if}
  {#if editor.form.frozen.length}
    <PathList
      label={t("wizard-except")}
      hint={t("wizard-except-hint")}
      bind:paths={editor.form.except}
      bind:inputText={() => getInputText("except"), (text) => setInputText("except", text)}
    />
  {/if}
  <Toggle label={t("goal-write-new-tests")} hint={t("wizard-new-tests-hint")} bind:checked={editor.form.new_tests} />
</Card>
<Card>
  <PathList
    label={t("wizard-allowed")}
    hint={t("wizard-allowed-hint")}
    proposed={survey?.sources}
    bind:paths={editor.form.allowed}
    bind:inputText={() => getInputText("allowed"), (text) => setInputText("allowed", text)}
  />
</Card>
<Card title={t("goal-write-constraints")} hint={t("wizard-constraints-hint")}>
  <TextRows name={t("wizard-constraint")} bind:rows={editor.form.constraints} />
</Card>
