<!-- @component The receipt of a finished run, and the action that verifies it. -->
<script lang="ts">
  import ShieldCheck from "@lucide/svelte/icons/shield-check";
  import { untrack } from "svelte";
  import { commands, type Verification } from "@/bindings/runs";
  import { Badge, Button, Card, CodeBlock, Disclosure, ErrorNotice, InlineMarkdown, Progress } from "@/components";
  import { attachBackgroundJob } from "@/lib/background.svelte";
  import { formatDateTime } from "@/lib/format";
  import { formatMessage, t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { buildHref } from "@/lib/router.svelte";
  import type { PanelProps } from "../panel";
  import MessageList from "./MessageList.svelte";
  import VerificationResult from "./VerificationResult.svelte";

  let { id, run }: PanelProps = $props();

  const DECIDER_STYLES = {
    command: { tone: "success", label: "evidence-by-command" },
    guard: { tone: "success", label: "evidence-by-guard" },
    user: { tone: "accent", label: "evidence-by-person" },
    reviewer: { tone: "accent", label: "evidence-by-reviewer" },
    nobody: { tone: "warning", label: "evidence-by-nobody" },
  } as const;

  const isDone = $derived(run.status.state === "done");
  const query = new Query(async () => (isDone ? commands.getReceipt(id) : null));
  const receipt = $derived(query.value);
  const job = attachBackgroundJob<Verification>(`verify ${untrack(() => id)}`);
  const verification = $derived(job.result);

  const summaryLine = $derived(
    receipt &&
      [
        formatDateTime(receipt.time),
        receipt.commit && t("live-commit", { commit: receipt.commit.slice(0, 8) }),
        t("evidence-seal", { seal: receipt.seal.slice(0, 12) }),
      ]
        .filter(Boolean)
        .join(" · "),
  );

  async function verifyRun() {
    await job.start("evidence-title", buildHref("/run", { id, tab: "proof" }), (jobId) =>
      commands.verifyRun(jobId, id),
    );
  }
</script>

<ErrorNotice error={query.error ?? job.error} />
{#if job.busy}
  <Card><Progress label={t("live-proving")} cancel={job.cancel} /></Card>
{:else if verification}
  <VerificationResult {run} {verification} />
{/if}

<Card
  title={t("evidence-receipt")}
  hint={summaryLine || t("evidence-no-receipt")}
  flush
  children={receipt ? body : undefined}
>
  {#snippet actions()}
    <Button icon={ShieldCheck} busy={job.busy} onclick={verifyRun}>
      {receipt ? t("evidence-verify") : t("evidence-try")}
    </Button>
  {/snippet}
</Card>

{#snippet body()}
  {#if receipt}
    {#each receipt.lines as line (line.id)}
      {const { tone, label } = $derived(DECIDER_STYLES[line.decided_by])}
      <Disclosure>
        {#snippet summary()}
          <span class="grow"><InlineMarkdown text={line.text} /></span>
          <Badge {tone}>{t(label)}</Badge>
        {/snippet}
        {#if line.undecided.length}<p>{t("evidence-undecided", { parts: line.undecided.join("; ") })}</p>{/if}
        {#if line.output.trim()}<CodeBlock output text={line.output} />{:else}<p class="muted small">
            {t("live-no-output")}
          </p>{/if}
      </Disclosure>
    {/each}
    {const { waived, evidence } = $derived(receipt.proof)}
    {const evidenceLines = $derived([
      ...(waived ?? []).map((failure) => t("evidence-waived", { failure: formatMessage(failure) })),
      ...[...(evidence?.findings ?? []), ...(evidence?.authorship ?? [])].map(formatMessage),
    ])}
    {#if evidenceLines.length}<div class="findings"><MessageList lines={evidenceLines} /></div>{/if}
    {#if receipt.proof.mutation}
      <div class="findings"><MessageList lines={receipt.proof.mutation.findings.map(formatMessage)} /></div>
    {/if}
    <div class="findings">
      <MessageList
        lines={[...receipt.protections, ...receipt.proof.canaries.map(({ message }) => message)].map(formatMessage)}
      />
    </div>
  {/if}
{/snippet}

<style>
  .findings {
    padding: 12px 16px;
    border-top: 1px solid var(--border);
  }
</style>
