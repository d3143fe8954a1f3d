<!-- @component One cycle: the agent's final message, the check results and the changed files. -->
<script lang="ts">
  import GitFork from "@lucide/svelte/icons/git-fork";
  import History from "@lucide/svelte/icons/history";
  import Undo from "@lucide/svelte/icons/undo-2";
  import { commands } from "@/bindings/runs";
  import { Button, Card, Disclosure, InlineMarkdown, Notice, PaginatedList, QueryResult } from "@/components";
  import { formatCompactNumber, formatDateTime, formatDollars, formatDuration, sanitizeOutput } from "@/lib/format";
  import { formatMessage, t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { buildHref, navigate } from "@/lib/router.svelte";
  import CheckRow from "../CheckRow.svelte";
  import type { PanelProps } from "../panel";
  import { formatCycleName } from "../states";
  import CycleEvents from "./CycleEvents.svelte";
  import FileList from "./FileList.svelte";
  import Patch from "./Patch.svelte";
  import RewindDialog from "./RewindDialog.svelte";

  let { id, run, number }: PanelProps & { number: number } = $props();
  const MAX_LISTED_PATH_COUNT = 12;
  const view = new Query(() => commands.getCycle(id, number), { live: true });
  const changedFiles = new Query(async () => (number ? commands.listChangedFiles(id, number, number) : []));
  let isRewindDialogOpen = $state(false);

  const formatPathList = (paths: string[]) =>
    paths.slice(0, MAX_LISTED_PATH_COUNT).join(", ") +
    (paths.length > MAX_LISTED_PATH_COUNT ? ` (+${paths.length - MAX_LISTED_PATH_COUNT})` : "");
  const forkRun = async () => navigate("/run", { id: (await commands.forkRun(id, number)).id });
</script>

<QueryResult query={view}>
  {#snippet children({ cycle, progress, early_end_reason, total_tokens, task_criteria })}
    {const details = $derived([
      formatDateTime(cycle.started_at),
      number && t("live-worked", { time: formatDuration(cycle.working_ms) }),
      t("live-checked", { time: formatDuration(cycle.checking_ms) }),
      cycle.usage.model_calls && t("live-token-count", { tokens: formatCompactNumber(total_tokens) }),
      cycle.usd && formatDollars(cycle.usd),
      cycle.commit && t("live-commit", { commit: cycle.commit.slice(0, 8) }),
    ])}
    <Card title={[formatCycleName(number), cycle.task].filter(Boolean).join(" · ")}>
      {#snippet actions()}
        <Button
          small
          icon={History}
          disabled={!run.actions.includes("rewind")}
          title={run.status.is_live ? t("live-rewind-live") : undefined}
          onclick={() => (isRewindDialogOpen = true)}
        >
          {t("live-rewind")}
        </Button>
        {#if !run.status.host}<Button small icon={GitFork} title={t("live-fork-hint")} onclick={forkRun}>
            {t("live-fork")}
          </Button>{/if}
      {/snippet}
      <div>
        <p class="capitalize-first">
          <InlineMarkdown text={number ? formatMessage(progress) : t("live-baseline-hint")} />
        </p>
        <p class="muted small">{details.filter(Boolean).join(" · ")}</p>
      </div>
      {#if early_end_reason}<Notice tone="warning">{formatMessage(early_end_reason)}</Notice>{/if}
      {#if cycle.reverted_paths.length}
        <Notice tone="warning" icon={Undo} title={t("live-reverted")}>
          <span class="mono">{formatPathList(cycle.reverted_paths)}</span>
          {#snippet actions()}<Button small href={buildHref("/run", { id, tab: "proof" })}>
              {t("live-see")}
            </Button>{/snippet}
        </Notice>
      {/if}
      {#if cycle.disallowed_paths.length}
        <Notice title={t("live-outside")}><span class="mono">{formatPathList(cycle.disallowed_paths)}</span></Notice>
      {/if}
      {#if cycle.final_message.trim()}
        <figure>
          <figcaption class="muted small">{t("live-claim")}</figcaption>
          <p class="pre-wrap">{sanitizeOutput(cycle.final_message.trim())}</p>
        </figure>
      {/if}
    </Card>

    {#if cycle.checks.length}
      <Card title={t("live-checks")} flush>
        <PaginatedList items={cycle.checks} pageSize={20}>
          {#snippet children(checks)}
            {#each checks as check (check.id)}
              <CheckRow
                {check}
                text={task_criteria[check.id] ?? run.criteria.find((row) => row.id === check.id)?.text}
              />
            {/each}
          {/snippet}
        </PaginatedList>
      </Card>
    {/if}
    {#if number}
      <Card title={t("live-changes")} flush>
        <QueryResult query={changedFiles}>
          {#snippet children(files)}
            <FileList {files} openCount={1}>
              {#snippet patch(path)}<Patch load={() => commands.getFileDiff(id, number, number, path)} />{/snippet}
            </FileList>
          {/snippet}
        </QueryResult>
      </Card>
      <Card flush>
        <Disclosure flush>
          {#snippet summary()}<strong>{t("live-activity")}</strong>{/snippet}
          <CycleEvents {id} {number} />
        </Disclosure>
      </Card>
    {/if}
  {/snippet}
</QueryResult>

{#if isRewindDialogOpen}<RewindDialog {id} {number} onclose={() => (isRewindDialogOpen = false)} />{/if}

<style>
  figure {
    padding-left: 12px;
    border-left: 3px solid var(--border);
  }
</style>
