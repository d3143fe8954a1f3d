<!-- @component Starts from a bug report, a project or an unfinished draft. -->
<script lang="ts">
  import type { LucideIcon } from "@lucide/svelte";
  import Folder from "@lucide/svelte/icons/folder";
  import PencilLine from "@lucide/svelte/icons/pencil-line";
  import { commands } from "@/bindings/goals";
  import { Card, Page, QueryResult } from "@/components";
  import { formatRelativeTime, getBaseName } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { buildHref } from "@/lib/router.svelte";
  import BugReportForm from "./BugReportForm.svelte";

  const startOptions = new Query(commands.listStartOptions);
</script>

{#snippet entry(Icon: LucideIcon, href: string, name: string, detail: string)}
  <li>
    <a class="row" {href}>
      <Icon size={17} class="muted" />
      <strong class="truncate">{name}</strong>
      <span class="muted small truncate grow">{detail}</span>
    </a>
  </li>
{/snippet}

<Page title={t("ui-new-run")} subtitle={t("wizard-intro")} narrow>
  <BugReportForm />
  <QueryResult query={startOptions}>
    {#snippet children({ drafts, projects })}
      {#if drafts.length}
        <Card title={t("wizard-drafts")} flush>
          <ul class="list">
            {#each drafts as { project, run_dir: run, sheet, updated } (run ?? project)}
              {@render entry(
                PencilLine,
                buildHref("/new", run ? { run } : { project }),
                sheet.form.outcome.trim().split("\n", 1)[0] || getBaseName(run ?? project),
                `${getBaseName(project)} · ${formatRelativeTime(updated, Date.now())}`,
              )}
            {/each}
          </ul>
        </Card>
      {/if}
      {#if projects.length}
        <Card title={t("wizard-recent")} flush>
          <ul class="list">
            {#each projects as project (project)}
              {@render entry(Folder, buildHref("/new", { project }), getBaseName(project), project)}
            {/each}
          </ul>
        </Card>
      {/if}
    {/snippet}
  </QueryResult>
</Page>

<style>
  .list > li {
    padding: 0;
  }

  a {
    padding: 10px 16px;
    outline-offset: -2px;
    color: inherit;
    text-decoration: none;
  }

  a:hover {
    background: var(--surface-inset);
  }

  strong {
    max-width: 60%;
  }
</style>
