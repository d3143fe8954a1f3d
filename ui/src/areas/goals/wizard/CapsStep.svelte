<script lang="ts">
  import CapFields from "@/areas/runs/CapFields.svelte";
  import { CAP_FIELDS, type CapField } from "@/areas/runs/caps";
  import { commands } from "@/bindings/goals";
  import { Card, Field } from "@/components";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import GateBadge from "../GateBadge.svelte";
  import type { StepProps } from "./jobs.svelte";
  import TextRows from "./TextRows.svelte";

  let { editor }: StepProps = $props();
  const preview = new Query(() => commands.previewDraft(editor.snapshot));
  const options = $derived(editor.draft.options);
  const getAmount = ({ option }: CapField) => options[option] ?? preview.value?.options[option];
  const amounts = $derived(Object.fromEntries(CAP_FIELDS.map((field) => [field.cap, getAmount(field)])));

  // The service writes a changed option into the goal. An emptied one must be removed from both.
  function changeAmount({ option, cap }: CapField, amount: number | null) {
    options[option] = amount;
    if (amount === null) editor.form.caps[cap] = null;
  }

  function changeStopBy(stopBy: string) {
    options.stop_by = stopBy || null;
    if (!stopBy) editor.form.caps.stop_by = null;
  }

  const COMMAND_FIELDS = ["quick", "full", "setup"] as const;
</script>

<Card title={t("live-caps-title")} hint={t("wizard-caps-hint")}>
  {#key editor.draft}
    <CapFields
      {amounts}
      placeholders={preview.value?.default_caps}
      stopBy={options.stop_by ?? preview.value?.options.stop_by ?? ""}
      initialOptions={editor.snapshot.options}
      onamount={changeAmount}
      onstopby={changeStopBy}
    />
  {/key}
</Card>
<Card title={t("wizard-gates")} hint={t("wizard-gates-hint")}>
  <TextRows name={t("wizard-gate")} bind:rows={editor.form.gates}>
    {#snippet aside(index)}
      {const enforcement = $derived(editor.assessment.value?.gates[index])}
      {#if enforcement}
        <GateBadge enforcement={preview.value?.enforces_gates === false ? "told" : enforcement} />
      {/if}
    {/snippet}
  </TextRows>
</Card>
<Card title={t("wizard-other-commands")}>
  {#each COMMAND_FIELDS as name (name)}
    <Field label={t(`goal-write-${name}`)} hint={t(`wizard-about-command-${name}`)}>
      <input class="mono" spellcheck="false" bind:value={editor.form[name]} />
    </Field>
  {/each}
</Card>
