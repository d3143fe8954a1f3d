<!-- @component The part of a report about the proof: its failure, its evidence, and new tests that were reverted. -->
<script lang="ts">
  import { commands, type ReportProof } from "@/bindings/runs";
  import { Button, Card, MessageText } from "@/components";
  import { formatMessage, t } from "@/lib/i18n";
  import FailedProof from "../proof/FailedProof.svelte";
  import MessageList from "../proof/MessageList.svelte";

  let { id, proof, onrestore }: { id: number; proof: ReportProof; onrestore: () => void } = $props();
</script>

{#if proof.failure}
  <Card title={t("report-proof-failed-heading")}><FailedProof proof={proof.failure} /></Card>
{/if}
{#if proof.evidence.length}
  <Card title={t("evidence-heading")}><MessageList lines={proof.evidence.map(formatMessage)} /></Card>
{/if}
{#if proof.removed_tests.length}
  <Card title={t("report-removed-tests-heading")} flush>
    <ul class="list">
      {#each proof.removed_tests as { path, backup_snapshot, message } (path)}
        <li class="row">
          <span class="grow"><MessageText {message} /></span>
          <Button small onclick={() => commands.restoreEdit(id, backup_snapshot, path).then(onrestore)}>
            {t("report-keep-tests")}
          </Button>
        </li>
      {/each}
    </ul>
  </Card>
{/if}
