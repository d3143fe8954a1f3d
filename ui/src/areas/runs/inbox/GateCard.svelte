<!-- @component An open gate, with its full subject and the answer buttons. -->
<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Hand from "@lucide/svelte/icons/hand";
  import { commands, type Choice, type Gate } from "@/bindings/runs";
  import { Button, CodeBlock, InlineMarkdown, MessageText } from "@/components";
  import { getNowEveryMinute } from "@/lib/clock";
  import { escapeInvisible, formatRelativeTime } from "@/lib/format";
  import { formatMessage, t } from "@/lib/i18n";
  import { RetainedText } from "@/lib/inputs.svelte";
  import { Query } from "@/lib/query.svelte";
  import { buildHref } from "@/lib/router.svelte";
  import { showToast } from "@/lib/toasts.svelte";
  import HostBadge from "../HostBadge.svelte";
  import FailedProof from "../proof/FailedProof.svelte";
  import TestChange from "./TestChange.svelte";

  let { gate, showRunLink }: { gate: Gate; showRunLink?: boolean } = $props();
  const note = new RetainedText(() => `gate ${gate.id}`);
  const runId = $derived(gate.run);
  const runView = new Query(() => commands.getRun(runId), { live: true });
  // A run that is blocked at this gate has no such action, because the answer resumes it.
  const needsResume = $derived(!!runView.value?.actions.includes("resume") && !runView.value.status.is_live);
  const headingId = $props.id();
  const subject = $derived(gate.subject);

  const LABEL_KEYS = {
    command: { headline: "gate-command", approve: "inbox-approve", note: "inbox-note" },
    question: { headline: "gate-question", approve: "inbox-approve", note: "inbox-your-answer" },
    sign_off: { headline: "gate-sign-off", approve: "inbox-sign-off", note: "inbox-note" },
    test_change: { headline: "gate-test-change", approve: "inbox-approve", note: "inbox-note" },
    waiver: { headline: "gate-waiver", approve: "gate-waive", note: "inbox-note" },
    publish: { headline: "publish-gate", approve: "inbox-approve", note: "inbox-note" },
    cap: { headline: "gate-cap", approve: "inbox-raise", note: "inbox-note" },
    task: { headline: "gate-task", approve: "inbox-approve", note: "inbox-note" },
  };
  const labelKeys = $derived(LABEL_KEYS[subject.kind]);

  async function answerGate(choice: Choice, resumes = false) {
    // Read first: the answer removes this card, and with it its props.
    const { id, run } = gate;
    const isStopped = needsResume && !resumes;
    const { first } = await commands.answerGate(id, choice, note.value);
    if (first && resumes) await commands.resumeRun(run);
    const outcomeKey = choice === "deny" ? "inbox-denied" : choice === "reply" ? "inbox-replied" : "inbox-approved";
    showToast(first ? [t(outcomeKey), ...(isStopped ? [t("inbox-after-resume")] : [])].join(" ") : t("inbox-late"));
  }
</script>

<section class="gate stack" aria-labelledby={headingId}>
  <header class="row">
    <Hand size={17} class="tone-warning tone-text" />
    <h2 id={headingId} class="grow">
      {subject.kind === "sign_off" && subject.task
        ? t("gate-sign-off-task", { task: subject.task })
        : t(labelKeys.headline)}
    </h2>
    {#if showRunLink}<a class="small truncate" href={buildHref("/run", { id: gate.run })}>{gate.run_title}</a>{/if}
    {#if showRunLink && gate.host}<HostBadge
        host={runView.value?.status.host ?? { name: gate.host, error: null }}
      />{/if}
    <span class="muted small number">{formatRelativeTime(gate.opened_at, getNowEveryMinute())}</span>
  </header>

  {#if subject.kind === "command"}
    <div class="stack tight">
      <CodeBlock unbounded text={subject.command} />
      <p class="muted small">{t("gate-in-folder", { folder: escapeInvisible(subject.directory) })}</p>
    </div>
    <p><MessageText message={subject.reason} /></p>
  {:else if subject.kind === "question"}
    <p class="pre-wrap">{escapeInvisible(subject.text.trim())}</p>
  {:else if subject.kind === "sign_off"}
    {#each subject.lines as line (line.id)}
      <p><span class="muted mono">{line.id}</span> <InlineMarkdown text={line.text} /></p>
      {#if line.output}<CodeBlock output text={line.output} />{/if}
    {/each}
  {:else if subject.kind === "test_change"}
    <TestChange change={subject.change} />
  {:else if subject.kind === "waiver"}
    <FailedProof proof={subject.proof} />
    <p class="muted small">{t("gate-waiver-choice")}</p>
  {:else if subject.kind === "publish"}
    {#if subject.local_paths.length}
      <p>{t("publish-gate-local-files", { repository: subject.repository })}</p>
      <CodeBlock unbounded text={subject.local_paths.join("\n")} />
    {:else}
      <p>{t("publish-gate-text", { repository: subject.repository })}</p>
    {/if}
  {:else if subject.kind === "cap"}
    <p>{formatMessage(subject.reached)} {formatMessage(subject.offer)}</p>
  {:else}
    <CodeBlock unbounded text={subject.text} />
  {/if}

  {#if needsResume}<p class="muted small">{t("inbox-after-resume")}</p>{/if}
  <footer class="row wrap">
    {#if subject.kind === "question"}
      <textarea rows="2" aria-label={t(labelKeys.note)} placeholder={t(labelKeys.note)} bind:value={note.value}
      ></textarea>
    {:else if subject.kind !== "cap" && subject.kind !== "publish"}
      <input class="grow" aria-label={t(labelKeys.note)} placeholder={t(labelKeys.note)} bind:value={note.value} />
    {/if}
    <Button onclick={() => answerGate("deny")}>{subject.kind === "cap" ? t("inbox-leave") : t("inbox-deny")}</Button>
    {#if subject.kind === "command"}<Button onclick={() => answerGate("always")}>{t("inbox-always")}</Button>{/if}
    {#if subject.kind === "question" && note.value.trim()}
      <Button onclick={() => answerGate("approve")}>{t(labelKeys.approve)}</Button>
      <Button kind="primary" onclick={() => answerGate("reply")}>{t("inbox-answer")}</Button>
    {:else if subject.kind === "command" && needsResume}
      <Button onclick={() => answerGate("approve")}>{t(labelKeys.approve)}</Button>
      <Button kind="primary" icon={Check} onclick={() => answerGate("approve", true)}>
        {t("inbox-approve-resume")}
      </Button>
    {:else}
      <Button kind="primary" icon={Check} onclick={() => answerGate("approve")}>{t(labelKeys.approve)}</Button>
    {/if}
  </footer>
</section>

<style>
  .gate {
    gap: 10px;
    padding: 14px 16px;
    border: 1px solid var(--warning-fill);
    border-radius: var(--radius-large);
    background: var(--surface);
    box-shadow: 0 0 0 3px var(--warning-background);
  }

  a {
    max-width: 40%;
  }

  footer {
    justify-content: flex-end;
  }

  input {
    min-width: 180px;
  }
</style>
