<!-- @component The sidebar's list of recent runs and their states. -->
<script lang="ts">
  import { commands } from "@/bindings/runs";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { buildHref, route } from "@/lib/router.svelte";
  import { getStateStyle } from "./states";

  const runs = new Query(() => commands.listRecentRuns(7), { live: true });
  const gates = new Query(commands.listOpenGates, { live: true });
  const headingId = $props.id();
  const currentRunId = $derived(route.path === "/run" ? Number(route.params.id) : undefined);
</script>

{#if runs.value?.length}
  <section aria-labelledby={headingId}>
    <h2 id={headingId}>{t("home-recent")}</h2>
    {#each runs.value as run (run.id)}
      {const hasGate = $derived(gates.value?.some((gate) => gate.run === run.id))}
      {const { icon: Icon, tone, label } = $derived(getStateStyle(run, hasGate))}
      {const description = $derived([run.title, run.host?.name, t(label)].filter(Boolean).join(" · "))}
      <a
        href={buildHref("/run", { id: run.id })}
        title={description}
        aria-label={description}
        aria-current={run.id === currentRunId ? "page" : undefined}
      >
        <span class="state-icon {tone}"><Icon size={14} strokeWidth={2.4} /></span>
        <span class="grow truncate">{run.title}</span>
        {#if run.host}<span class="small truncate">@{run.host.name}</span>{/if}
      </a>
    {/each}
  </section>
{/if}

<style>
  section {
    display: flex;
    flex-direction: column;
    gap: 1px;
    margin: 16px 0 8px;
    font-size: 13px;
  }

  h2 {
    padding: 0 10px 4px;
    color: var(--sidebar-text-muted);
    font-size: 11px;
    font-weight: 600;
    letter-spacing: 0.06em;
    text-transform: uppercase;
  }

  .state-icon {
    display: flex;
    padding: 0 1px;
  }

  .accent {
    color: var(--sidebar-accent);
  }

  .success {
    color: var(--sidebar-success);
  }

  .warning {
    color: var(--sidebar-warning);
  }

  .danger {
    color: var(--sidebar-danger);
  }
</style>
