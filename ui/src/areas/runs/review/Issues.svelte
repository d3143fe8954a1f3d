<script lang="ts">
  import { commands, type IssueEntry } from "@/bindings/runs";
  import { Badge, Button, Card } from "@/components";
  import { t } from "@/lib/i18n";
  import IssueBadge from "./IssueBadge.svelte";

  let { id, issues }: { id: number; issues: IssueEntry[] } = $props();
  const getPriority = ({ issue }: IssueEntry) => (issue.open ? (issue.blocking ? 2 : 1) : 0);
</script>

<Card title={t("rounds-issues")} hint={t("rounds-issues-hint")} flush>
  <ul class="list">
    {#each issues.toSorted((a, b) => getPriority(b) - getPriority(a)) as { issue, raised_in, closed_by_user } (issue.id)}
      <li class="stack tight">
        <p class={["pre-wrap", !issue.open && "muted"]}>{issue.text}</p>
        <div class="row">
          {#if !issue.open}
            <Badge tone="success">{closed_by_user ? t("rounds-closed-by-you") : t("rounds-closed")}</Badge>
          {:else}
            <IssueBadge isBlocking={issue.blocking} />
          {/if}
          <span class="muted small grow">{issue.id} · {t("rounds-review", { number: raised_in })}</span>
          {#if issue.open}<Button small onclick={() => commands.closeIssue(id, issue.id)}>
              {t("rounds-close")}
            </Button>{/if}
        </div>
      </li>
    {:else}
      <li class="muted">{t("rounds-no-issues")}</li>
    {/each}
  </ul>
</Card>
