<!-- @component The run report: proved and remaining criteria, the agent's claim, and costs. -->
<script lang="ts">
  import ArrowRight from "@lucide/svelte/icons/arrow-right";
  import Download from "@lucide/svelte/icons/download";
  import { commands, type CriterionStatus, type ReportCriterion } from "@/bindings/runs";
  import {
    Badge,
    BlockMarkdown,
    Button,
    Card,
    Chart,
    CodeBlock,
    Disclosure,
    InlineMarkdown,
    MessageText,
    Notice,
    PaginatedList,
    QueryResult,
    Stat,
  } from "@/components";
  import { sanitizeOutput } from "@/lib/format";
  import { formatMessage, t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { showToast } from "@/lib/toasts.svelte";
  import type { Tone } from "@/lib/tone";
  import type { PanelProps } from "../panel";
  import { TASK_STYLES } from "../states";
  import ReportProof from "./ReportProof.svelte";
  import ReportSpending from "./ReportSpending.svelte";

  let { id, run }: PanelProps = $props();

  // Building the report reads every cycle, so it is refetched only when the state or a count changes.
  const cycles = $derived(run.status.cycles);
  const version = $derived(
    `${run.status.state} ${cycles} ${run.review_count} ${run.open_gates.length} ${run.is_applied}`,
  );
  const report = new Query(() => {
    void version;
    return commands.buildReport(id);
  });

  const TONES: Record<CriterionStatus, Tone> = {
    proved: "success",
    signed_off: "success",
    passing: "accent",
    reviewed: "accent",
    failing: "danger",
    undecided: "warning",
    unchecked: "neutral",
  };

  async function saveReport() {
    const path = await commands.saveReport(id);
    if (path) showToast(t("live-report-saved", { path }));
  }
</script>

{#snippet criteriaCard(title: string, items: ReportCriterion[])}
  {#if items.length}
    <Card {title} flush>
      {#each items as line (line.id)}
        <Disclosure>
          {#snippet summary()}
            <span class="muted small">{line.id}</span>
            <span class="grow"><InlineMarkdown text={line.text} /></span>
            <Badge tone={TONES[line.standing]}>{formatMessage(line.label)}</Badge>
          {/snippet}
          {#each line.reasons as reason, index (index)}<p><MessageText message={reason} /></p>{/each}
          {#if line.output.trim()}<CodeBlock output text={line.output} />{:else}<p class="muted small">
              {t("live-no-output")}
            </p>{/if}
        </Disclosure>
      {/each}
    </Card>
  {/if}
{/snippet}

<QueryResult query={report}>
  {#snippet children({ next, figures, spending, criteria, claim, notes, charts, proof, tasks })}
    <ReportProof {id} {proof} onrestore={report.refresh} />
    <Notice icon={ArrowRight} title={t("report-next")}>
      <MessageText message={next.advice} />
      {#snippet actions()}
        <Button icon={Download} onclick={saveReport}>{t("live-report-save")}</Button>
      {/snippet}
    </Notice>
    <Card>
      <div class="figures">
        {#each figures as { label, value }, index (index)}<Stat label={formatMessage(label)} {value} />{/each}
      </div>
    </Card>
    {@render criteriaCard(
      t("report-left-heading"),
      criteria.filter((line) => !line.holds),
    )}
    {@render criteriaCard(
      run.status.state === "done" ? t("report-proved-heading") : t("report-holds-heading"),
      criteria.filter((line) => line.holds),
    )}
    <ReportSpending {spending} />
    {#if tasks.length}
      <Card title={t("report-tasks-heading")} flush>
        <PaginatedList items={tasks} pageSize={20}>
          {#snippet children(page)}
            <ul class="list">
              {#each page as { id: taskId, title, status, evidence } (taskId)}
                <li class="row">
                  <div class="grow">
                    <p><InlineMarkdown text={title} /></p>
                    {#if evidence}<p class="muted small"><InlineMarkdown text={evidence} /></p>{/if}
                  </div>
                  <Badge tone={TASK_STYLES[status].tone}>{t(TASK_STYLES[status].label)}</Badge>
                </li>
              {/each}
            </ul>
          {/snippet}
        </PaginatedList>
      </Card>
    {/if}
    {#if claim.trim() || notes.length}<div class="columns">
        {#if claim.trim()}
          <Card title={t("report-claim-heading")} hint={t("report-claim-caveat")}>
            <BlockMarkdown text={sanitizeOutput(claim.trim())} />
          </Card>
        {/if}
        {#if notes.length}
          <Card title={t("report-notes-heading")} flush>
            <PaginatedList items={notes} pageSize={8}>
              {#snippet children(page)}
                <ul class="list">
                  {#each page as note, index (index)}<li><MessageText message={note} /></li>{/each}
                </ul>
              {/snippet}
            </PaginatedList>
          </Card>
        {/if}
      </div>{/if}
    <div class="columns" style:--column="600px">
      {#each charts as { title, svg }, index (index)}
        <Card title={formatMessage(title)}><Chart {svg} label={formatMessage(title)} /></Card>
      {/each}
    </div>
  {/snippet}
</QueryResult>

<style>
  .figures {
    display: flex;
    flex-wrap: wrap;
    gap: 12px 32px;
  }
</style>
