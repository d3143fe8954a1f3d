<!-- @component Lists the commands, runs the rehearsal on request, and offers a fix for each finding. -->
<script lang="ts">
  import FlaskConical from "@lucide/svelte/icons/flask-conical";
  import Wrench from "@lucide/svelte/icons/wrench";
  import { commands } from "@/bindings/goals";
  import { Button, Card, CodeBlock, ErrorNotice, InlineMarkdown, Notice, Progress } from "@/components";
  import { formatMessage, t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import type { StepProps } from "./jobs.svelte";
  import RehearsalDetail from "./RehearsalDetail.svelte";

  let { editor, jobs }: StepProps = $props();
  const preview = new Query(() => commands.previewDraft(editor.snapshot));
  const rehearsal = $derived(jobs.rehearsing.busy ? null : editor.draft.rehearsal);
  const progress = $derived(jobs.progress);
  const isCurrent = $derived(editor.assessment.value?.rehearsed);
</script>

{#if rehearsal}
  {#each rehearsal.findings as { is_hole, message, fix, fix_label }, index (index)}
    <Notice tone={is_hole ? "danger" : "warning"} title={is_hole ? t("wizard-hole") : undefined}>
      <div class="stack tight">
        <p class="pre-wrap"><InlineMarkdown text={formatMessage(message)} /></p>
        <div class="row fix">
          <Button
            small
            kind={is_hole ? "primary" : "normal"}
            icon={Wrench}
            onclick={() => editor.edit({ kind: "apply_fix", fix })}
          >
            <span><InlineMarkdown text={formatMessage(fix_label)} /></span>
          </Button>
        </div>
      </div>
    </Notice>
  {/each}
  {#if !isCurrent}
    <Notice tone="accent">{t("wizard-stale")}</Notice>
  {:else if !rehearsal.findings.length}
    <Notice tone="success" title={t("wizard-all-well")} />
  {/if}
  {#if isCurrent}<RehearsalDetail {rehearsal} />{/if}
{/if}

<Card title={t("wizard-rehearse-title")} hint={t("wizard-rehearse-hint")}>
  {#if preview.value?.commands.length}
    <CodeBlock text={preview.value.commands.join("\n")} unbounded />
    {#if jobs.rehearsing.busy}
      <Progress
        label={progress ? formatMessage(progress.step) : t("ui-loading")}
        ratio={progress ? progress.done / progress.total : 0}
        cancel={jobs.rehearsing.cancel}
      />
    {:else}
      <div class="row">
        <Button kind={isCurrent ? "normal" : "primary"} icon={FlaskConical} onclick={jobs.rehearse}>
          {rehearsal ? t("wizard-rehearse-again") : t("wizard-rehearse")}
        </Button>
      </div>
    {/if}
  {:else if preview.value}
    <p class="muted">{t("score-why-no-command")}</p>
  {/if}
  <ErrorNotice error={jobs.rehearsing.error ?? preview.error} />
</Card>

<style>
  /* The label can contain a long command, so it must wrap. */
  .fix :global(button) {
    flex: 0 1 auto;
    height: auto;
    min-height: 28px;
    text-align: start;
    white-space: normal;
  }
</style>
