<!-- @component The criteria by layer, each with its current level. -->
<script lang="ts">
  import EyeOff from "@lucide/svelte/icons/eye-off";
  import Lock from "@lucide/svelte/icons/lock";
  import Plus from "@lucide/svelte/icons/plus";
  import { tick } from "svelte";
  import type { Layer } from "@/bindings/goals";
  import { Button, Card, InlineMarkdown } from "@/components";
  import { escapeInvisible } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { setParams } from "@/lib/router.svelte";
  import CriterionRow from "./CriterionRow.svelte";
  import type { DraftEditor } from "./editor.svelte";

  let { editor }: { editor: DraftEditor } = $props();
  const LAYERS: Layer[] = ["function", "regression", "limit", "independent"];
  const rows = $derived(editor.form.criteria);
  const scores = $derived(editor.assessment.value?.rows ?? []);
  const sealedTests = $derived(editor.assessment.value?.sealed_tests ?? []);
  const frozenPaths = $derived([...editor.form.frozen, ...(editor.assessment.value?.other_frozen_paths ?? [])]);
  const survey = $derived(editor.survey.value);
  const examples = $derived({
    some: survey?.example ?? "./check.sh",
    all: survey?.toolchains[0]?.proposals[0]?.command ?? "make test",
  });
  let container: HTMLElement;

  const findInputs = (ancestorSelector = "") => [
    ...container.querySelectorAll<HTMLTextAreaElement>(`${ancestorSelector} textarea`),
  ];

  async function addRow(layer: Layer) {
    if (rows.findLast((row) => row.layer === layer)?.text !== "") rows.push({ line: null, layer, text: "" });
    await tick();
    findInputs(`[data-layer=${layer}]`).at(-1)?.focus();
  }

  function insertLines(index: number, layer: Layer, lines: string[]) {
    const pasted = lines.map((text) => ({ line: null, layer, text }));
    if (rows[index]?.text) rows.splice(index + 1, 0, ...pasted);
    else rows.splice(index, 1, ...pasted);
  }

  /** Selects the first `<placeholder>` of a starter, so that typing replaces it. */
  export function selectPlaceholder() {
    for (const field of findInputs()) {
      const placeholder = /<\p{L}[^<>]*>/u.exec(field.value);
      if (!placeholder) continue;
      field.focus();
      return field.setSelectionRange(placeholder.index, placeholder.index + placeholder[0].length);
    }
  }
</script>

<Card title={t("goal-write-criteria")} hint={t("wizard-criteria-hint")} flush>
  <div bind:this={container}>
    {#each LAYERS as layer (layer)}
      {const name = $derived(t(`wizard-layer-name-${layer}`))}
      {const example = $derived(t(`wizard-layer-example-${layer}`, examples))}
      <section class="stack tight" data-layer={layer}>
        <div class="row">
          <h3>{name}</h3>
          <span class="muted small grow">{t(`wizard-layer-hint-${layer}`)}</span>
          <Button small kind="quiet" icon={Plus} label={t("wizard-add-row", { name })} onclick={() => addRow(layer)} />
        </div>
        {#each rows as row, index (row)}
          {#if row.layer === layer}
            <CriterionRow
              {layer}
              {example}
              bind:text={row.text}
              score={scores[index]}
              onenter={() => addRow(layer)}
              onpastelines={(lines) => insertLines(index, layer, lines)}
              onremove={() => rows.splice(index, 1)}
            />
          {/if}
        {/each}
        {#if layer === "limit" && (frozenPaths.length || sealedTests.length)}
          <div class="row lock">
            <Lock size={15} class="tone-success tone-text" />
            <div class="grow">
              {#if sealedTests.length}<p>{t("goal-write-sealed-tests", { paths: sealedTests.join(", ") })}</p>{/if}
              {#if frozenPaths.length}<p>{t("wizard-frozen")}: <code>{frozenPaths.join(", ")}</code></p>{/if}
            </div>
            <Button small kind="quiet" onclick={() => setParams({ step: "paths" })}>{t("wizard-change")}</Button>
          </div>
        {:else if layer === "independent"}
          {#each editor.draft.sheet.held_out_checks ?? [] as check, index (index)}
            <div class="row lock">
              <EyeOff size={15} class="tone-success tone-text" />
              <p class="grow">{t("wizard-held-out")}: <InlineMarkdown text={escapeInvisible(check)} /></p>
            </div>
          {/each}
        {/if}
      </section>
    {/each}
  </div>
</Card>

<style>
  section {
    padding: 8px 10px 10px 16px;
  }

  section + section {
    border-top: 1px solid var(--border);
  }

  .lock {
    gap: 12px;
    padding-left: 3px;
  }
</style>
