<!-- @component The `/goal` text of a run. Copying it seals the run, so that the agent's work can be proved. -->
<script lang="ts">
  import { commands, type AgentId } from "@/bindings/interactive";
  import { CodeBlock, Dialog, MessageText, Notice, Progress, QueryResult, Tabs, Toggle } from "@/components";
  import { getAgentName, NATIVE_AGENTS } from "@/lib/agents";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { navigate } from "@/lib/router.svelte";
  import { showToast } from "@/lib/toasts.svelte";

  let { run, onclose }: { run: number; onclose: () => void } = $props();

  const tabs = NATIVE_AGENTS.map((id) => ({ id, label: getAgentName(id) }));
  let chosenAgent = $state<AgentId | null>(null);
  let isLevelAllowed = $state(false);
  let isSealing = $state(false);
  const preview = new Query(() => commands.previewHandover(run, chosenAgent));
  const agent = $derived(chosenAgent ?? preview.value?.agent ?? "codex");
  const refusedLevel = $derived(preview.value?.refused_level ?? null);
  const canSubmit = $derived(!preview.loading && !!preview.value && (refusedLevel === null || isLevelAllowed));

  async function copyAndSeal(jobId: string) {
    // Must precede any other `await`: writing to the clipboard requires a recent user gesture.
    await navigator.clipboard.writeText(preview.value?.text ?? "");
    isSealing = true;
    await commands.handOverRun(jobId, run, agent, refusedLevel).finally(() => (isSealing = false));
    showToast(t("ui-copied"));
    navigate("/follow", { id: run });
  }
</script>

<Dialog
  wide
  title={t("interactive-title")}
  submit={{ label: t("interactive-copy-follow"), disabled: !canSubmit, action: copyAndSeal }}
  {onclose}
>
  <Tabs label={t("interactive-agent")} {tabs} bind:value={() => agent, (value) => (chosenAgent = value)}>
    <p class="muted">{t("interactive-steps", { agent: getAgentName(agent) })} {t("interactive-unguarded")}</p>
    <QueryResult query={preview}>
      {#snippet children({ text, refused_level: level, level_advice })}
        <CodeBlock {text} />
        {#if level !== null}
          <Notice tone="warning" title={t("interactive-low-level", { level })}>
            {#if level_advice}<MessageText message={level_advice} />{/if}
          </Notice>
          <Toggle label={t("interactive-allow-level", { level })} bind:checked={isLevelAllowed} />
        {/if}
      {/snippet}
    </QueryResult>
  </Tabs>
  {#if isSealing}<Progress label={t("interactive-sealing")} />{/if}
</Dialog>
