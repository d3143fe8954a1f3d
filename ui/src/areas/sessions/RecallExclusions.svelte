<!-- @component The projects and sessions that are excluded from recall. -->
<script lang="ts">
  import { commands, type ExclusionChange, type ForgottenSession } from "@/bindings/sessions";
  import { Button, Card, DirectoryField, QueryResult } from "@/components";
  import { getAgentName } from "@/lib/agents";
  import { formatDateTime, getBaseName } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import ExclusionDialog from "./ExclusionDialog.svelte";

  const exclusions = new Query(commands.getExclusions);
  const forgottenSessions = new Query(commands.listForgottenSessions);
  let directory = $state("");
  let isDialogOpen = $state(false);

  async function revokeExclusion(change: ExclusionChange) {
    await commands.updateExclusions(change, false);
    exclusions.refresh();
    forgottenSessions.refresh();
  }

  function handleExcluded() {
    directory = "";
    exclusions.refresh();
  }

  // The title is part of the forgotten text, so it is not shown.
  function describeSession({ id, agent, project, is_subagent, ended }: ForgottenSession): string {
    if (!agent) return id;
    const parts = [
      t("sessions-untitled", { project: getBaseName(project ?? "") }),
      is_subagent && t("sessions-subagent"),
      getAgentName(agent),
      ended && formatDateTime(ended),
    ];
    return parts.filter(Boolean).join(" · ");
  }
</script>

<QueryResult query={exclusions}>
  {#snippet children({ excluded_projects })}
    <Card title={t("sessions-excluded")} hint={t("sessions-excluded-hint")}>
      {#each excluded_projects as project (project)}
        <div class="row">
          <p class="mono grow">{project}</p>
          <Button small onclick={() => revokeExclusion({ kind: "include", project })}>
            {t("sessions-index-again")}
          </Button>
        </div>
      {/each}
      <DirectoryField label={t("sessions-project")} bind:value={directory} />
      <div>
        <Button disabled={!directory.trim()} onclick={() => (isDialogOpen = true)}>{t("sessions-exclude")}</Button>
      </div>
    </Card>
  {/snippet}
</QueryResult>
{#if forgottenSessions.value?.length}
  <Card title={t("sessions-forgotten")}>
    {#each forgottenSessions.value as session (session.id)}
      <div class="row">
        <p class="grow" title={session.id}>{describeSession(session)}</p>
        <Button small onclick={() => revokeExclusion({ kind: "remember", session: session.id })}>
          {t("sessions-index-again")}
        </Button>
      </div>
    {/each}
  </Card>
{/if}

{#if isDialogOpen}
  <ExclusionDialog
    title={t("sessions-exclude")}
    change={{ kind: "exclude", project: directory.trim() }}
    onapplied={handleExcluded}
    onclose={() => (isDialogOpen = false)}
  />
{/if}
