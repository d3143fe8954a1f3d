<!-- @component An interactive run: its conversation, state file and proof. -->
<script lang="ts">
  import ShieldCheck from "@lucide/svelte/icons/shield-check";
  import { commands, type FailedCheck } from "@/bindings/interactive";
  import {
    Button,
    Card,
    CodeBlock,
    CopyButton,
    ErrorNotice,
    InlineMarkdown,
    Notice,
    Page,
    Progress,
    QueryResult,
  } from "@/components";
  import { formatMessage, t } from "@/lib/i18n";
  import { Job } from "@/lib/job.svelte";
  import { Query } from "@/lib/query.svelte";
  import { buildHref, route } from "@/lib/router.svelte";
  import Conversation from "./Conversation.svelte";
  import GoalTextDialog from "./GoalTextDialog.svelte";

  const POLL_INTERVAL_MS = 1500;

  const id = $derived(Number(route.params.id));
  const runHref = $derived(buildHref("/run", { id }));
  const followed = new Query(() => commands.getFollowState(id), { live: true });
  const proofJob = new Job();
  let isGoalTextOpen = $state(false);

  const proveRun = () => proofJob.run((jobId) => commands.proveFollowedRun(jobId, id));

  // Polls, because changes to the agent's log do not emit `ledger-changed`.
  $effect(() => {
    const timer = setInterval(followed.refresh, POLL_INTERVAL_MS);
    return () => clearInterval(timer);
  });

  function formatFailedCheck({ criterion, reasons, output }: FailedCheck): string {
    return [criterion, ...reasons.map(formatMessage), output].filter(Boolean).join("\n");
  }
</script>

<Page
  title={followed.value?.status.title ?? ""}
  subtitle={t("interactive-following")}
  back={{ href: runHref, label: t("interactive-back") }}
>
  {#snippet actions()}
    {#if followed.value?.status.state !== "done"}
      <Button onclick={() => (isGoalTextOpen = true)}>{t("interactive-text")}</Button>
      <Button kind="primary" icon={ShieldCheck} busy={proofJob.busy} onclick={proveRun}>
        {t("interactive-prove")}
      </Button>
    {/if}
  {/snippet}
  <QueryResult query={followed}>
    {#snippet children({ status, handover, session, notes, is_proving, failed_checks })}
      <ErrorNotice error={proofJob.error} />
      {#if proofJob.busy}
        <Progress label={t("interactive-proving")} cancel={proofJob.cancel} />
      {:else if is_proving}
        <Progress label={t("interactive-proving")} />
      {:else if handover.failures.length && status.state !== "done"}
        {const failures = $derived(
          handover.failures.map(formatMessage).filter((text) => text !== t("interactive-not-proved")),
        )}
        {const checks = $derived(failed_checks.map(formatFailedCheck))}
        <Notice tone="warning" title={t("interactive-not-proved")}>
          <div class="stack tight">
            {#each failures as text, index (index)}<p class="pre-wrap"><InlineMarkdown {text} /></p>{/each}
            {#each checks as check, index (index)}<CodeBlock text={check} />{/each}
          </div>
          {#snippet actions()}
            <CopyButton text={[...failures, ...checks].join("\n")}>{t("interactive-copy-failures")}</CopyButton>
          {/snippet}
        </Notice>
      {:else if status.reason && (status.state === "done" || status.state === "blocked")}
        <Notice tone={status.state === "done" ? "success" : "warning"} title={formatMessage(status.reason)}>
          {#snippet actions()}<Button href={runHref}>{t("interactive-see-run")}</Button>{/snippet}
        </Notice>
      {/if}
      <Conversation {session} />
      <Card title={t("interactive-notes")} hint={t("interactive-notes-hint")}><CodeBlock text={notes} /></Card>
    {/snippet}
  </QueryResult>
</Page>

{#if isGoalTextOpen}<GoalTextDialog run={id} onclose={() => (isGoalTextOpen = false)} />{/if}
