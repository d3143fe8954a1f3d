<!-- @component The result of `verify`. -->
<script lang="ts">
  import type { RunView, Verification } from "@/bindings/runs";
  import { Card, Notice } from "@/components";
  import { formatMessage, t } from "@/lib/i18n";
  import CheckRow from "../CheckRow.svelte";
  import MessageList from "./MessageList.svelte";

  let { run, verification }: { run: RunView; verification: Verification } = $props();
  const { proof, limitations } = $derived(verification);
  const { passed, failed } = $derived(proof.held_out);
  const failedChecks = $derived(proof.results.filter((check) => check.verdict === "fail"));
  const lines = $derived([
    ...proof.failures.map(formatMessage),
    proof.in_place_reason ? formatMessage(proof.in_place_reason) : t("evidence-fresh-copy"),
    ...(passed + failed ? [t("evidence-held-out-tally", { passed, total: passed + failed })] : []),
    ...limitations.map(formatMessage),
  ]);
</script>

<div role="status">
  <Notice
    tone={verification.passed ? "success" : "danger"}
    title={verification.passed ? t("evidence-holds") : t("evidence-fails")}
  >
    <MessageList {lines} />
  </Notice>
</div>
{#if failedChecks.length}
  <Card flush>
    {#each failedChecks as check (check.id)}
      <CheckRow {check} text={run.criteria.find((row) => row.id === check.id)?.text} />
    {/each}
  </Card>
{/if}
