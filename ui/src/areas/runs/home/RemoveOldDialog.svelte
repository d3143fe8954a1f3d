<script lang="ts">
  import { commands } from "@/bindings/runs";
  import { Dialog, Field, QueryResult } from "@/components";
  import { formatDate, getBaseName } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { removeRuns } from "../remove";

  let { onclose }: { onclose: () => void } = $props();
  let days = $state<number | null>(30);
  const oldRuns = new Query(() => commands.listOldRuns(Math.max(0, Math.round(days ?? 30))));
  const ids = $derived(oldRuns.value?.map((run) => run.id) ?? []);
</script>

<Dialog
  title={t("home-remove-old")}
  submit={{
    label: t("home-remove-count", { count: ids.length }),
    danger: true,
    disabled: !ids.length || oldRuns.loading,
    action: (jobId) => removeRuns(jobId, ids),
  }}
  {onclose}
>
  <p>{t("home-remove-explain")}</p>
  <Field label={t("home-remove-days")}><input type="number" min="0" max="9999" required bind:value={days} /></Field>
  <QueryResult query={oldRuns}>
    {#snippet children(runs)}
      <div>
        {#each runs as run (run.id)}
          <p class="row">
            <span class="grow truncate">{run.title}</span>
            <span class="muted small">{getBaseName(run.project)} · {formatDate(run.updated_at)}</span>
          </p>
        {:else}
          <p class="muted">{t("home-remove-none")}</p>
        {/each}
      </div>
    {/snippet}
  </QueryResult>
</Dialog>
