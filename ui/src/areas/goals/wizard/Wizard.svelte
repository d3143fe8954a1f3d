<!-- @component The wizard's steps as tabs, beside the goal's score. -->
<script lang="ts">
  import ArrowRight from "@lucide/svelte/icons/arrow-right";
  import FileText from "@lucide/svelte/icons/file-text";
  import FlaskConical from "@lucide/svelte/icons/flask-conical";
  import Lock from "@lucide/svelte/icons/lock";
  import Trash from "@lucide/svelte/icons/trash-2";
  import { untrack } from "svelte";
  import { commands, type Draft } from "@/bindings/goals";
  import { commands as runCommands } from "@/bindings/runs";
  import { Button, Dialog, ErrorNotice, Menu, Page, Tabs, TermHints } from "@/components";
  import { getBaseName } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { Job } from "@/lib/job.svelte";
  import { Query } from "@/lib/query.svelte";
  import { navigate, replaceHistoryEntry, route, setParams } from "@/lib/router.svelte";
  import ScorePanel from "../ScorePanel.svelte";
  import ScoreLayout from "../ScoreLayout.svelte";
  import AgentStep from "./AgentStep.svelte";
  import CapsStep from "./CapsStep.svelte";
  import { DraftEditor } from "./editor.svelte";
  import GoalFileDialog from "./GoalFileDialog.svelte";
  import GoalStep from "./GoalStep.svelte";
  import { WizardJobs } from "./jobs.svelte";
  import PathsStep from "./PathsStep.svelte";
  import RehearsalStep from "./RehearsalStep.svelte";

  let { initialDraft, ondiscard }: { initialDraft: Draft; ondiscard: () => void } = $props();
  const editor = new DraftEditor(untrack(() => initialDraft));
  const jobs = WizardJobs.attach(editor);
  const saveJob = new Job();
  const locksJob = new Job();
  let dialog = $state<"text" | "discard">();
  const onclose = () => (dialog = undefined);
  let isSubmitted = $state(false);

  // Finding the locks reads the project, so it is repeated only when the advice or the protected paths change.
  const locksKey = $derived.by(() => {
    const { needs_locks, raise, sealed_tests } = editor.assessment.value ?? {};
    return needs_locks
      ? JSON.stringify([raise?.key, sealed_tests, editor.form.frozen, editor.form.criteria.length])
      : null;
  });
  const locks = new Query(async () => (locksKey ? commands.findMissingLocks(untrack(() => editor.snapshot)) : null));
  const canAddLocks = $derived(!!locks.value && Object.values(locks.value).flat().some(Boolean));

  const STEPS = [
    { id: "goal", label: "wizard-step-goal", Step: GoalStep },
    { id: "paths", label: "wizard-step-paths", Step: PathsStep },
    { id: "caps", label: "wizard-step-bounds", Step: CapsStep },
    { id: "agent", label: "wizard-agent", Step: AgentStep },
    { id: "rehearsal", label: "wizard-step-rehearsal", Step: RehearsalStep },
  ] as const;
  const step = $derived(STEPS.find(({ id }) => id === route.params.step) ?? STEPS[0]);
  const finishLabel = $derived(route.params.adopt ? t("ui-save") : t("wizard-review"));

  function showStep(id: string) {
    setParams({ step: id });
    document.querySelector("main")?.scrollTo(0, 0);
  }

  /** Returns the step that has a field with an error, if any. */
  async function findInvalidStep() {
    if (!editor.draft.run_dir && !editor.form.outcome.trim()) return "goal";
    const [invalidOption] = await runCommands.validateOptions(editor.snapshot.options);
    return (
      invalidOption &&
      (["agent", "reviewer", "fallback_agent", "start_at"].includes(invalidOption.error.field) ? "agent" : "caps")
    );
  }

  async function addLocks() {
    await locksJob.run(() => editor.addLocks());
    if (locksJob.error) document.querySelector("main")?.scrollTo(0, 0);
  }

  async function discardDraft() {
    await jobs.cancelAll();
    await editor.discard();
    ondiscard();
  }

  async function saveAndContinue() {
    isSubmitted = true;
    const invalidStep = await findInvalidStep();
    if (invalidStep) return showStep(invalidStep);
    const run = await saveJob.run(() => editor.save(({ directory }) => jobs.moveToRun(directory)));
    if (!run) return document.querySelector("main")?.scrollTo(0, 0);
    replaceHistoryEntry("/new", { ...route.params, project: null, run: run.directory });
    if (route.params.adopt) navigate("/sessions/view", { log: route.params.adopt, run: run.id });
    else navigate("/start", { run: run.directory });
  }

  const menuItems = $derived([
    { label: t("wizard-as-text"), icon: FileText, action: () => (dialog = "text") },
    { label: t("wizard-discard"), icon: Trash, danger: true, action: () => (dialog = "discard") },
  ]);
</script>

<Page
  title={initialDraft.run_dir
    ? getBaseName(initialDraft.run_dir)
    : t("wizard-title", { project: getBaseName(initialDraft.project) })}
  back={{ href: "#/new", label: t("wizard-projects") }}
>
  {#snippet actions()}
    <Button kind="primary" icon={ArrowRight} onclick={saveAndContinue}>{finishLabel}</Button>
    <Menu label={t("ui-more")} items={menuItems} />
  {/snippet}
  <ErrorNotice error={saveJob.error} />
  {#if locksKey}<ErrorNotice error={locksJob.error} />{/if}
  <ErrorNotice error={editor.assessment.error ?? editor.survey.error} retry={editor.survey.refresh} />
  <ScoreLayout>
    <Tabs
      label={t("wizard-steps")}
      tabs={STEPS.map(({ id, label }) => ({ id, label: t(label) }))}
      value={step.id}
      onchange={showStep}
    >
      <step.Step {editor} {jobs} {isSubmitted} />
    </Tabs>
    <div class="row step-footer">
      <Button icon={ArrowRight} onclick={saveAndContinue}>{finishLabel}</Button>
    </div>
    <TermHints terms={["criterion", "level", "sealed-tests", "frozen-file", "cycle", "cap", "gate", "rehearsal"]} />
    {#snippet scorePanel()}
      {#if editor.assessment.value}
        {const { needs_locks, rehearsed, level } = $derived(editor.assessment.value)}
        <ScorePanel score={editor.assessment.value} {rehearsed}>
          {#if needs_locks && canAddLocks}
            <Button kind="primary" icon={Lock} onclick={addLocks}>{t("wizard-add-locks")}</Button>
            <p class="small muted">{t("wizard-add-locks-hint")}</p>
          {:else if level > 1 && !rehearsed && step.id !== "rehearsal"}
            <Button icon={FlaskConical} onclick={() => showStep("rehearsal")}>{t("wizard-go-rehearse")}</Button>
          {/if}
        </ScorePanel>
      {/if}
    {/snippet}
  </ScoreLayout>
</Page>

{#if dialog === "text"}
  <GoalFileDialog {editor} {onclose} />
{:else if dialog === "discard"}
  <Dialog
    title={t("wizard-discard")}
    submit={{ label: t("wizard-discard-yes"), danger: true, action: discardDraft }}
    {onclose}
  >
    <p>{t("wizard-discard-explain")}</p>
  </Dialog>
{/if}

<style>
  .step-footer {
    justify-content: end;
  }
</style>
