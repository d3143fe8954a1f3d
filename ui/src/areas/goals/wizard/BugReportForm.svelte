<!-- @component The shortest way to a run: a bug report and a project. Without a report, it opens the wizard. -->
<script lang="ts">
  import ArrowRight from "@lucide/svelte/icons/arrow-right";
  import { commands } from "@/bindings/goals";
  import { Button, Card, DirectoryField, ErrorNotice, Field } from "@/components";
  import { appearance } from "@/lib/appearance.svelte";
  import { t } from "@/lib/i18n";
  import { RetainedText } from "@/lib/inputs.svelte";
  import { Job } from "@/lib/job.svelte";
  import { navigate } from "@/lib/router.svelte";

  const job = new Job();
  let directory = $state("");
  // A report has no draft to be stored in until its project is known.
  const report = new RetainedText(() => "bug-report");
  const hasReport = $derived(!!report.value.trim());

  async function openWizard() {
    const draft = await commands.openProjectDraft(directory.trim());
    navigate("/new", { project: draft.project });
  }

  async function createRun() {
    const { directory: run } = await commands.createBugRun(directory.trim(), appearance.lang, report.value);
    report.value = "";
    // Without a detected test command, the goal has a placeholder to fill in.
    const { below_floor } = await commands.getStartPreview(run, {});
    navigate(below_floor ? "/new" : "/start", { run });
  }

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    void job.run(hasReport ? createRun : openWizard);
  }
</script>

<Card>
  <form class="stack" {onsubmit}>
    <Field label={t("wizard-report")}>
      <textarea
        rows="4"
        spellcheck="false"
        placeholder={t("wizard-outcome-report")}
        bind:value={report.value}
        {@attach (field) => field.focus()}></textarea>
    </Field>
    <DirectoryField label={t("wizard-project")} hint={t("wizard-project-hint")} bind:value={directory} />
    <ErrorNotice error={job.error} />
    <div class="row">
      <Button submit kind="primary" icon={ArrowRight} disabled={!directory.trim()} busy={job.busy}>
        {hasReport ? t("wizard-review") : t("wizard-continue")}
      </Button>
      <span class="muted small">{hasReport ? t("wizard-report-next") : t("wizard-no-report-next")}</span>
    </div>
  </form>
</Card>
