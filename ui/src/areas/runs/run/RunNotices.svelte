<!-- @component Notices for the run: the reason for its state, tasks that need the user, and its workspace. -->
<script lang="ts">
  import GitBranch from "@lucide/svelte/icons/git-branch";
  import GraduationCap from "@lucide/svelte/icons/graduation-cap";
  import { untrack } from "svelte";
  import { commands, type RunView } from "@/bindings/runs";
  import { Button, InlineMarkdown, Notice } from "@/components";
  import { getNowEverySecond } from "@/lib/clock";
  import { formatDuration, formatTime } from "@/lib/format";
  import { formatMessage, formatRemedy, t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { buildHref, route } from "@/lib/router.svelte";
  import { getStateStyle, needsUser } from "../states";

  let { run }: { run: RunView } = $props();
  const { id, state: runState, reason, until, cause } = $derived(run.status);
  const { tone, icon } = $derived(getStateStyle(run.status));
  const proposedTaskCount = $derived(run.open_gates.filter((gate) => gate.subject.kind === "task").length);
  // A queue can have thousands of tasks, so they are refetched only when their statuses can have changed.
  const version = $derived([id, runState, run.status.cycles, proposedTaskCount, route.params.tab].join());
  const tasks = new Query(() => {
    void version;
    return commands.listTasks(untrack(() => id));
  });
  const waitingTaskCount = $derived(tasks.value?.filter(needsUser).length);
  // The gate card already displays this reason.
  const isExplainedByGate = $derived(
    run.open_gates.length > proposedTaskCount && (cause?.kind === "gate" || cause?.kind === "cap"),
  );
  const getSecondsUntil = (timestamp: number) => Math.max(0, Math.ceil((timestamp - getNowEverySecond()) / 1000));
</script>

{#if runState === "interrupted"}
  <Notice {tone} {icon} title={t("live-interrupted")}>{t("live-interrupted-hint")}</Notice>
{:else if reason && !isExplainedByGate}
  <Notice tone={cause?.kind === "not_applied" ? "warning" : tone} {icon} title={formatMessage(reason)}>
    <p class="pre-wrap"><InlineMarkdown text={formatRemedy(reason) ?? ""} /></p>
    {#if until}
      <p role="timer">
        {t("live-countdown", { left: formatDuration(getSecondsUntil(until) * 1000), at: formatTime(until) })}
      </p>
    {/if}
    {#snippet actions()}
      {#if cause?.kind === "account"}
        <Button small href="#/settings?section=doctor">{t("home-doctor")}</Button>
      {:else if reason.key === "account-extra-usage-available"}
        <Button small onclick={() => commands.updateOptions(id, { extra_usage: true })}>
          {t("account-extra-usage")}
        </Button>
      {:else if reason.key === "history-rewound" && run.actions.includes("undo_rewind")}
        <Button small onclick={() => commands.undoRewind(id)}>{t("live-undo")}</Button>
      {:else if !run.status.is_live && !run.is_tracker_queue && route.params.tab !== "report"}
        <Button small href={buildHref("/run", { id, tab: "report" })}>{t("live-read-report")}</Button>
      {/if}
      {#if runState === "done" && !run.is_tracker_queue && route.params.tab !== "changes"}
        <Button small kind={run.is_applied ? "normal" : "primary"} href={buildHref("/run", { id, tab: "changes" })}>
          {run.is_applied ? t("changes-see") : t("changes-review")}
        </Button>
      {/if}
      {#if runState === "stalled"}<Button small href={buildHref("/new", { run: run.status.run })}>
          {t("live-edit-goal")}
        </Button>{/if}
      {#if run.is_demo && run.is_applied}<Button small kind="primary" href="#/new">
          {t("home-first-goal")}
        </Button>{/if}
    {/snippet}
  </Notice>
{:else if run.is_demo && runState === "running" && !run.open_gates.length}
  <Notice tone="accent" icon={GraduationCap}>{t("demo-intro")}</Notice>
{/if}

{#if waitingTaskCount && route.params.tab !== "tasks"}
  <Notice tone="warning" title={t("board-needs-you-count", { count: waitingTaskCount })}>
    {#snippet actions()}<Button small href={buildHref("/run", { id, tab: "tasks" })}>{t("board-see")}</Button>{/snippet}
  </Notice>
{/if}
{#if run.workspace.length}<Notice icon={GitBranch}>{run.workspace.map(formatMessage).join(" ")}</Notice>{/if}
