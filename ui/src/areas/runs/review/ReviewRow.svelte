<!-- @component One review, as the reviewer returned it. -->
<script lang="ts">
  import type { Review } from "@/bindings/runs";
  import { Badge, Disclosure, InlineMarkdown } from "@/components";
  import { formatDateTime } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { buildHref } from "@/lib/router.svelte";
  import type { PanelProps } from "../panel";
  import ClaimBadge from "./ClaimBadge.svelte";
  import IssueBadge from "./IssueBadge.svelte";

  let { id, run, review }: PanelProps & { review: Review } = $props();
  const { answer } = $derived(review);

  const VERDICT_STYLES = {
    met: { tone: "success", label: "rounds-met" },
    not_met: { tone: "danger", label: "rounds-not-met" },
    unknown: { tone: "warning", label: "rounds-unknown" },
  } as const;
</script>

<Disclosure>
  {#snippet summary()}
    <strong>{t("rounds-review", { number: review.number })}</strong>
    <span class="muted small grow">{t("rounds-round", { number: review.round })} · {formatDateTime(review.time)}</span>
    <Badge tone={answer.progress ? "success" : "neutral"}>
      {answer.progress ? t("rounds-progress") : t("rounds-no-progress")}
    </Badge>
  {/snippet}
  <dl>
    {#each answer.criteria as criterion, index (index)}
      <dt><Badge tone={VERDICT_STYLES[criterion.verdict].tone}>{t(VERDICT_STYLES[criterion.verdict].label)}</Badge></dt>
      <dd>
        <p><InlineMarkdown text={run.criteria.find((row) => row.id === criterion.id)?.text ?? criterion.id} /></p>
        <p class="muted small pre-wrap">{criterion.evidence}</p>
      </dd>
    {/each}
    {#each answer.claims as claim, index (index)}
      <dt><ClaimBadge status={claim.status} /></dt>
      <dd>
        <p>{claim.statement}</p>
        <p class="muted small pre-wrap">{claim.evidence}</p>
      </dd>
    {/each}
    {#each answer.issues.filter((issue) => issue.open) as issue, index (index)}
      <dt><IssueBadge isBlocking={issue.blocking} /></dt>
      <dd class="pre-wrap">{issue.text}</dd>
    {/each}
    <dt class="muted small">{t("rounds-next")}</dt>
    <dd class="pre-wrap">{answer.next}</dd>
  </dl>
  <a class="small" href={buildHref("/run", { id, tab: "cycles", cycle: review.round })}>{t("rounds-see-round")}</a>
</Disclosure>

<style>
  dl {
    display: grid;
    grid-template-columns: max-content minmax(0, 1fr);
    gap: 8px 12px;
    align-items: baseline;
  }
</style>
