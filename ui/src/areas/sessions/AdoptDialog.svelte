<!-- @component Continues a session as a run, after the user consents to further prompts. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import { commands as runs } from "@/bindings/runs";
  import { commands, type IndexedSession, type AgentId } from "@/bindings/sessions";
  import { Button, Dialog, Field, Notice, QueryResult } from "@/components";
  import { getAgentName, NAMED_AGENTS } from "@/lib/agents";
  import { formatDuration, MINUTE } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { buildHref, navigate, route } from "@/lib/router.svelte";

  let { session, onclose }: { session: IndexedSession; onclose: () => void } = $props();
  const readyRuns = new Query(async () => {
    const projectRunIds = await runs.openDirectory(session.project);
    return (await runs.listRuns()).filter((run) => projectRunIds.includes(run.id) && run.state === "ready");
  });
  let selectedRunId = $state(route.params.run);
  const run = $derived(readyRuns.value?.find(({ id }) => String(id) === selectedRunId) ?? readyRuns.value?.[0]);
  let reviewer = $state<AgentId>("codex");
  let intervalMs = $state(60 * MINUTE);

  async function adoptSession() {
    if (run) navigate("/run", { id: (await commands.adoptSession(run.id, session.id, reviewer, intervalMs)).id });
  }
</script>

<Dialog
  title={t("sessions-adopt")}
  submit={{ label: t("sessions-adopt-confirm"), disabled: !run, action: adoptSession }}
  {onclose}
>
  <p>{t("sessions-adopt-detail")}</p>
  <QueryResult query={readyRuns}>
    {#snippet children(choices)}
      {#if run}
        <Field label={t("sessions-adopt-goal")}>
          <select value={String(run.id)} onchange={(event) => (selectedRunId = event.currentTarget.value)}>
            {#each choices as { id, title } (id)}<option value={String(id)}>{title}</option>{/each}
          </select>
        </Field>
      {:else}
        <Notice title={t("sessions-adopt-no-goal")} />
      {/if}
      <div>
        <Button small icon={Plus} href={buildHref("/new", { project: session.project, adopt: session.log })}>
          {t("sessions-adopt-write")}
        </Button>
      </div>
    {/snippet}
  </QueryResult>
  {#if run}
    <div class="columns">
      <Field label={t("sessions-adopt-reviewer")}>
        <select bind:value={reviewer}>
          {#each NAMED_AGENTS as value (value)}<option {value}>{getAgentName(value)}</option>{/each}
        </select>
      </Field>
      <Field label={t("sessions-adopt-every")}>
        <select bind:value={intervalMs}>
          {#each [5, 15, 30, 60, 120, 240, 480] as minutes (minutes)}<option value={minutes * MINUTE}>
              {formatDuration(minutes * MINUTE)}
            </option>{/each}
        </select>
      </Field>
    </div>
    <p class="muted">{t("sessions-adopt-consent", { every: formatDuration(intervalMs) })}</p>
  {/if}
</Dialog>

<style>
  .columns {
    --column: 160px;
  }
</style>
