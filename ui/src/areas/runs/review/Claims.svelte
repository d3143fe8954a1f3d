<script lang="ts">
  import type { ClaimEntry } from "@/bindings/runs";
  import { Card, Disclosure } from "@/components";
  import { t } from "@/lib/i18n";
  import ClaimBadge from "./ClaimBadge.svelte";

  let { claims }: { claims: ClaimEntry[] } = $props();
  const getRank = ({ claim }: ClaimEntry) => ["refuted", "uncertain", "supported"].indexOf(claim.status);
</script>

<Card title={t("rounds-claims")} hint={t("rounds-claims-hint")} flush>
  {#each claims.toSorted((a, b) => getRank(a) - getRank(b)) as { claim, history } (claim.id)}
    <Disclosure>
      {#snippet summary()}
        <p class="grow"><span class="muted mono">{claim.id}</span> {claim.statement}</p>
        <ClaimBadge status={claim.status} />
      {/snippet}
      {#each history as { review, status, evidence } (review)}
        <p class="row muted small">{t("rounds-review", { number: review })} <ClaimBadge {status} /></p>
        <p class="pre-wrap small">{evidence}</p>
      {/each}
    </Disclosure>
  {:else}
    <ul class="list"><li class="muted">{t("rounds-no-claims")}</li></ul>
  {/each}
</Card>
