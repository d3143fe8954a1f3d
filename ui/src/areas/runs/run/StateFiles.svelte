<!-- @component The run's state files, as text. -->
<script lang="ts">
  import { commands } from "@/bindings/runs";
  import { Card, CodeBlock, CopyButton, Notice, QueryResult } from "@/components";
  import { formatBytes } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { route, setParams } from "@/lib/router.svelte";
  import type { PanelProps } from "../panel";
  import ListDetail from "../ListDetail.svelte";

  let { id, run }: PanelProps = $props();

  const DESCRIPTION_KEYS: Record<string, string> = {
    "goal.md": "live-file-goal",
    "state.md": "live-file-state",
    "plan.md": "live-file-plan",
    "progress.md": "live-file-progress",
    "failures.md": "live-file-failures",
    "decisions.md": "live-file-decisions",
    "canal.md": "live-file-canal",
    "receipt.md": "live-file-receipt",
  };

  const selectedName = $derived(route.params.file ?? "goal.md");
  const names = new Query(() => commands.listStateFiles(id), { live: true });
  const file = new Query(() => commands.readStateFile(id, selectedName), { live: true });
  const describeFile = (name: string) => DESCRIPTION_KEYS[name] && t(DESCRIPTION_KEYS[name]);
</script>

<QueryResult query={names}>
  {#snippet children(items)}
    <ListDetail {items} isSelected={(name) => name === selectedName} onselect={(file) => setParams({ file })}>
      {#snippet entry(name)}
        <span class="mono">{name}</span>
        <span class="muted small">{describeFile(name)}</span>
      {/snippet}
      <Card title={selectedName}>
        {#snippet actions()}<CopyButton text={run.status.run}>{t("live-copy-folder")}</CopyButton>{/snippet}
        <QueryResult query={file}>
          {#snippet children({ text, skipped })}
            {#if skipped}<Notice>{t("live-file-skipped", { size: formatBytes(skipped) })}</Notice>{/if}
            {#if text.trim()}<CodeBlock unbounded {text} />{:else}<p class="muted">{t("live-file-empty")}</p>{/if}
          {/snippet}
        </QueryResult>
      </Card>
    </ListDetail>
  {/snippet}
</QueryResult>
