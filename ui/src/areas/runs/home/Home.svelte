<!-- @component The runs of all projects, grouped by state, or the welcome screen if there are none. -->
<script lang="ts">
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import GraduationCap from "@lucide/svelte/icons/graduation-cap";
  import SearchX from "@lucide/svelte/icons/search-x";
  import Trash from "@lucide/svelte/icons/trash-2";
  import { untrack } from "svelte";
  import { commands, type RunSummary } from "@/bindings/runs";
  import { Button, Card, EmptyState, Menu, Page, PaginatedList, QueryResult } from "@/components";
  import { matchesSearch } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { route, setParams } from "@/lib/router.svelte";
  import { runWithErrorToast } from "@/lib/toasts.svelte";
  import Quotas from "../Quotas.svelte";
  import { getStateStyle, type RunGroup } from "../states";
  import { openDirectory, startDemo } from "./actions";
  import Lineup from "./Lineup.svelte";
  import OpenDialog from "./OpenDialog.svelte";
  import RemoveOldDialog from "./RemoveOldDialog.svelte";
  import RunRow from "./RunRow.svelte";
  import Welcome from "./Welcome.svelte";

  const GROUPS: [RunGroup, string][] = [
    ["attention", "home-needs-you"],
    ["active", "home-working"],
    ["ready", "home-ready"],
    ["ended", "home-over"],
  ];

  const runs = new Query(commands.listRuns, { live: true });
  const gates = new Query(commands.listOpenGates, { live: true });
  const lineup = new Query(commands.getLineup, { live: true });
  let filter = $state("");
  let dialog = $state<"open" | "remove">();

  const gatedRunIds = $derived(new Set(gates.value?.map((gate) => gate.run)));
  const matchesFilter = (run: RunSummary) => !filter || matchesSearch(`${run.title} ${run.run}`, filter);

  function getGroup(run: RunSummary) {
    const { group } = getStateStyle(run, gatedRunIds.has(run.id));
    const isInLineup = group === "ready" && !filter && lineup.value?.runs.some(({ id }) => id === run.id);
    return isInLineup ? undefined : group;
  }

  // The argument of `longrun-app DIRECTORY` arrives as the route parameter `open`.
  $effect(() => {
    const directory = route.params.open;
    if (!directory) return;
    untrack(() => setParams({ open: null }));
    void runWithErrorToast(() => openDirectory(directory));
  });
</script>

{#if runs.value?.length === 0}
  <Welcome onopen={() => (dialog = "open")} />
{:else if runs.value || runs.error}
  <Page title={t("ui-runs")}>
    {#snippet actions()}
      <input type="search" aria-label={t("home-filter")} placeholder={t("home-filter")} bind:value={filter} />
      <Button icon={FolderOpen} onclick={() => (dialog = "open")}>{t("home-open")}</Button>
      <Menu
        label={t("ui-more")}
        items={[
          { label: t("home-demo"), icon: GraduationCap, action: startDemo },
          { label: t("home-remove-old"), icon: Trash, danger: true, action: () => (dialog = "remove") },
        ]}
      />
    {/snippet}
    <Quotas />
    <QueryResult query={runs}>
      {#snippet children(allRuns)}
        {const visibleRuns = $derived(allRuns.filter(matchesFilter))}
        {#each GROUPS as [group, title] (group)}
          {const groupRuns = $derived(visibleRuns.filter((run) => getGroup(run) === group))}
          {#if group === "ready" && !filter && lineup.value}<Lineup lineup={lineup.value} />{/if}
          {#if groupRuns.length}
            <section class="stack tight">
              <h2>{t(title)} <span class="muted">{groupRuns.length}</span></h2>
              <Card flush>
                <PaginatedList items={groupRuns} pageSize={20}>
                  {#snippet children(page)}
                    {#each page as run (run.id)}<RunRow {run} hasGate={gatedRunIds.has(run.id)} />{/each}
                  {/snippet}
                </PaginatedList>
              </Card>
            </section>
          {/if}
        {/each}
        {#if !visibleRuns.length}<EmptyState icon={SearchX} title={t("home-no-match")} />{/if}
      {/snippet}
    </QueryResult>
  </Page>
{:else}
  <span data-loading></span>
{/if}

{#if dialog === "open"}<OpenDialog onclose={() => (dialog = undefined)} />{/if}
{#if dialog === "remove"}<RemoveOldDialog onclose={() => (dialog = undefined)} />{/if}

<style>
  input {
    width: 220px;
  }

  h2 span {
    margin-left: 4px;
    font-weight: 500;
  }
</style>
