<!-- @component The session list, or the matching messages when the search field is not empty. -->
<script lang="ts">
  import Calculator from "@lucide/svelte/icons/calculator";
  import EyeOff from "@lucide/svelte/icons/eye-off";
  import { commands, type AgentId, type Role } from "@/bindings/sessions";
  import { Button, Field, Page, Progress, QueryResult, WarningNotice } from "@/components";
  import { getAgentName, NAMED_AGENTS } from "@/lib/agents";
  import { DAY, getBaseName } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { route, setParams } from "@/lib/router.svelte";
  import ExclusionDialog from "./ExclusionDialog.svelte";
  import SearchResults from "./SearchResults.svelte";
  import SessionList from "./SessionList.svelte";
  import { onIndexChange, getRoleNames } from "./shared";

  // The filters are stored in the route, so that navigating back from a result restores them.
  let { q: text = "", project = "", agent = "", role = "", days = "" } = $state({ ...route.params });
  const saveFiltersToRoute = () => setParams({ q: text, project, agent, role, days });
  let showUsage = $state(false);
  let isExcludeDialogOpen = $state(false);

  const sessions = new Query(() => commands.listSessions(null));
  const projectSessions = new Query(async () => (project ? commands.listSessions(project) : null));
  const index = new Query(commands.getIndexState);
  $effect(() => onIndexChange(() => [sessions, projectSessions, index].forEach((query) => query.refresh())));

  const projects = $derived.by(() => {
    const paths = [...new Set(sessions.value?.map((session) => session.project).filter(Boolean))];
    const names = paths.map(getBaseName);
    const isAmbiguous = (name: string) => names.indexOf(name) !== names.lastIndexOf(name);
    return paths
      .map((path) => ({ path, name: isAmbiguous(getBaseName(path)) ? path : getBaseName(path) }))
      .sort((a, b) => a.name.localeCompare(b.name));
  });
  const since = $derived(days ? Date.now() - Number(days) * DAY : 0);
  const progress = $derived(index.value?.progress);

  function handleExcluded() {
    project = "";
    saveFiltersToRoute();
    sessions.refresh();
  }
</script>

<Page title={t("sessions-title")} subtitle={t("sessions-subtitle")}>
  {#snippet actions()}
    {#if project}<Button icon={EyeOff} onclick={() => (isExcludeDialogOpen = true)}>
        {t("sessions-exclude")}
      </Button>{/if}
    {#if !showUsage && !text.trim() && sessions.value?.length}
      <Button icon={Calculator} onclick={() => (showUsage = true)}>{t("sessions-count")}</Button>
    {/if}
  {/snippet}

  <div class="stack filters" role="search" onchange={saveFiltersToRoute}>
    <input
      type="search"
      spellcheck="false"
      aria-label={t("sessions-search")}
      placeholder={t("sessions-search-hint")}
      bind:value={text}
      {@attach (field) => field.focus()}
    />
    <div class="columns">
      <Field label={t("sessions-project")}>
        <select bind:value={project}>
          <option value="">{t("sessions-all")}</option>
          {#each projects as { path, name } (path)}<option value={path}>{name}</option>{/each}
        </select>
      </Field>
      <Field label={t("sessions-agent")}>
        <select bind:value={agent}>
          <option value="">{t("sessions-all")}</option>
          {#each NAMED_AGENTS as value (value)}<option {value}>{getAgentName(value)}</option>{/each}
        </select>
      </Field>
      <Field label={t("sessions-when")}>
        <select bind:value={days}>
          <option value="">{t("sessions-any-time")}</option>
          {#each [1, 7, 30, 90] as dayCount (dayCount)}<option value={String(dayCount)}>
              {t("sessions-last-days", { n: dayCount })}
            </option>{/each}
        </select>
      </Field>
      <Field label={t("sessions-role")}>
        <select bind:value={role} disabled={!text.trim()}>
          <option value="">{t("sessions-all")}</option>
          {#each Object.entries(getRoleNames()) as [value, name] (value)}<option {value}>{name}</option>{/each}
        </select>
      </Field>
    </div>
  </div>

  {#if progress}<Progress label={t("sessions-indexing")} ratio={progress.bytes_read / progress.bytes} />{/if}
  {#each index.value?.problems.slice(0, 3) ?? [] as problem, problemIndex (problemIndex)}<WarningNotice
      message={problem}
    />{/each}

  {#if text.trim()}
    <SearchResults
      query={{
        text,
        typing: true,
        project: project || null,
        excludes_subdirectories: false,
        agent: (agent || null) as AgentId | null,
        role: (role || null) as Role | null,
        since: days ? `${days}d` : null,
        until: null,
      }}
    />
  {:else}
    <QueryResult query={sessions}>
      {#snippet children(allSessions)}
        {#if allSessions.length || !progress}
          <SessionList
            {showUsage}
            filtered={allSessions.length > 0}
            sessions={(projectSessions.value ?? allSessions).filter(
              (session) => (!agent || session.agent === agent) && (session.ended ?? 0) >= since,
            )}
          />
        {/if}
      {/snippet}
    </QueryResult>
  {/if}
</Page>

{#if isExcludeDialogOpen}
  <ExclusionDialog
    title={t("sessions-exclude")}
    change={{ kind: "exclude", project }}
    onapplied={handleExcluded}
    onclose={() => (isExcludeDialogOpen = false)}
  />
{/if}

<style>
  .filters {
    --column: 140px;
    gap: 10px;
  }

  input {
    min-height: 42px;
    font-size: 15px;
  }
</style>
