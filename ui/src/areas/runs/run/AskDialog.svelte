<!-- @component Asks a question in a separate read-only agent call, without interrupting the run. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { commands } from "@/bindings/runs";
  import { Button, Dialog, ErrorNotice, Field, Progress } from "@/components";
  import { attachBackgroundJob } from "@/lib/background.svelte";
  import { sanitizeOutput } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { RetainedText } from "@/lib/inputs.svelte";
  import { buildHref } from "@/lib/router.svelte";

  let { id, onclose }: { id: number; onclose: () => void } = $props();
  const runId = untrack(() => id);
  const question = new RetainedText(() => `question ${runId}`);
  const job = attachBackgroundJob<string>(`question ${runId}`);

  function askQuestion() {
    const href = buildHref("/run", { id: runId, dialog: "ask" });
    void job.start("live-ask", href, (jobId) => commands.askQuestion(jobId, runId, question.value));
  }
</script>

<Dialog title={t("live-ask-title")} wide {onclose}>
  <Field label={t("live-question")} hint={t("live-ask-hint")}>
    <textarea rows="2" placeholder={t("live-question-example")} bind:value={question.value}></textarea>
  </Field>
  {#if job.busy}
    <Progress label={t("live-asking")} cancel={job.cancel} />
  {:else}
    <div>
      <Button kind="primary" disabled={!question.value.trim()} onclick={askQuestion}>{t("live-ask-submit")}</Button>
    </div>
  {/if}
  <ErrorNotice error={job.error} />
  <p class="pre-wrap" aria-live="polite">{sanitizeOutput(job.result ?? "")}</p>
</Dialog>
