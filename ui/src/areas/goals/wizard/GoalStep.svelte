<!-- @component The outcome and criteria, which can come from a starter, the agent or the detected commands. -->
<script lang="ts">
  import CircleDot from "@lucide/svelte/icons/circle-dot";
  import FilePlus from "@lucide/svelte/icons/file-plus-2";
  import Sparkles from "@lucide/svelte/icons/sparkles";
  import { tick, untrack } from "svelte";
  import type { Starter } from "@/bindings/goals";
  import { Button, Card, ErrorNotice, Field, Notice, Progress } from "@/components";
  import { t } from "@/lib/i18n";
  import { runWithErrorToast } from "@/lib/toasts.svelte";
  import CriteriaEditor from "./CriteriaEditor.svelte";
  import IssuePicker from "./IssuePicker.svelte";
  import type { StepProps } from "./jobs.svelte";
  import Proposals from "./Proposals.svelte";
  import Suggestions from "./Suggestions.svelte";
  import WrittenTests from "./WrittenTests.svelte";

  let { editor, jobs, isSubmitted }: StepProps = $props();
  const STARTERS: Starter[] = ["bug", "fix", "feature", "refactor", "upgrade", "coverage", "speed", "content"];
  const isOutcomeEmpty = $derived(!editor.form.outcome.trim());
  const hasOutcomeError = $derived(isSubmitted && isOutcomeEmpty && !editor.draft.run_dir);
  let isPickingIssue = $state(false);
  let criteriaEditor: CriteriaEditor;
  let outcomeField: HTMLTextAreaElement;

  function fitHeightToText(field: HTMLTextAreaElement) {
    void editor.form.outcome;
    field.style.height = "auto";
    field.style.height = `${field.scrollHeight + field.offsetHeight - field.clientHeight}px`;
  }

  async function applyStarter(starter: Starter) {
    await editor.edit({ kind: "apply_starter", starter });
    await tick();
    if (starter === "bug" && isOutcomeEmpty) outcomeField.focus();
    else criteriaEditor.selectPlaceholder();
  }
</script>

<Card>
  <Field label={t("wizard-outcome")} error={hasOutcomeError ? t("wizard-outcome-required") : undefined}>
    <textarea
      rows="2"
      placeholder={t(editor.draft.starter === "bug" ? "wizard-outcome-report" : "wizard-outcome-example")}
      aria-invalid={hasOutcomeError}
      bind:value={editor.form.outcome}
      bind:this={outcomeField}
      {@attach fitHeightToText}
      {@attach (field) => untrack(() => void (isOutcomeEmpty && field.focus()))}></textarea>
  </Field>
  <div class="starters row wrap" role="group" aria-label={t("wizard-starters")}>
    {#each STARTERS as starter (starter)}
      <button
        type="button"
        aria-pressed={editor.draft.starter === starter}
        onclick={() => runWithErrorToast(() => applyStarter(starter))}
      >
        {t(`wizard-starter-${starter}`)}
      </button>
    {/each}
    <button type="button" aria-haspopup="dialog" onclick={() => (isPickingIssue = true)}>
      {t("forge-pick-issue")}
    </button>
  </div>
  {#if editor.draft.issue}
    <Notice icon={CircleDot} title="{editor.draft.issue.reference} {editor.draft.issue.title}">
      <p class="small">{t("forge-issue-quoted")}</p>
      {#snippet actions()}
        <Button small onclick={() => editor.edit({ kind: "remove_issue" })}>{t("forge-remove-issue")}</Button>
      {/snippet}
    </Notice>
  {/if}
  {#if jobs.drafting.busy}
    <Progress
      label={jobs.draftingTarget === "tests" ? t("wizard-writing-tests") : t("wizard-suggesting")}
      cancel={jobs.drafting.cancel}
    />
  {:else}
    <div class="row wrap">
      <Button small icon={Sparkles} disabled={isOutcomeEmpty} onclick={jobs.suggestCriteria}>
        {t("wizard-suggest")}
      </Button>
      <Button small icon={FilePlus} disabled={isOutcomeEmpty} onclick={jobs.writeTests}>
        {t("wizard-write-tests")}
      </Button>
      <span class="muted small">{t("wizard-suggest-hint")}</span>
    </div>
  {/if}
  <ErrorNotice error={jobs.drafting.error} />
</Card>
{#if isPickingIssue}<IssuePicker {editor} onclose={() => (isPickingIssue = false)} />{/if}
{#if editor.draft.suggested.length}<Suggestions {editor} />{/if}
{#if editor.draft.written}<WrittenTests {editor} written={editor.draft.written} />{/if}
<CriteriaEditor {editor} bind:this={criteriaEditor} />
{#if editor.survey.value}<Proposals {editor} {jobs} survey={editor.survey.value} />{/if}

<style>
  textarea {
    max-height: 60vh;
  }

  .starters {
    gap: 6px;
    margin-top: -6px;
  }

  .starters button {
    padding: 3px 10px;
    border: 1px solid var(--border);
    border-radius: 99px;
    background: var(--surface-inset);
    font-size: 12.5px;
    cursor: pointer;
  }

  .starters button:hover,
  .starters [aria-pressed="true"] {
    border-color: var(--accent);
    background: var(--accent-background);
    color: var(--accent);
  }
</style>
