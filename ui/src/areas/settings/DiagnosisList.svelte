<!-- @component Diagnoses, the worst first, with a remedy for each failed check. -->
<script lang="ts">
  import type { Diagnosis } from "@/bindings/settings";
  import { Badge, InlineMarkdown, MessageText } from "@/components";
  import { formatMessage, formatRemedy, t } from "@/lib/i18n";

  let { diagnoses }: { diagnoses: Diagnosis[] } = $props();
  const HEALTH_STYLES = {
    good: { tone: "success", label: "prefs-good", rank: 2 },
    limited: { tone: "warning", label: "prefs-limited", rank: 1 },
    broken: { tone: "danger", label: "prefs-broken", rank: 0 },
  } as const;
</script>

<ul class="list">
  {#each diagnoses.toSorted((a, b) => HEALTH_STYLES[a.health].rank - HEALTH_STYLES[b.health].rank) as diagnosis (diagnosis)}
    {const { title, health, message } = $derived(diagnosis)}
    <li>
      <strong>{formatMessage(title)}</strong>
      <div>
        <p><MessageText {message} /></p>
        {#if health !== "good"}<p class="muted"><InlineMarkdown text={formatRemedy(message) ?? ""} /></p>{/if}
      </div>
      <Badge tone={HEALTH_STYLES[health].tone}>{t(HEALTH_STYLES[health].label)}</Badge>
    </li>
  {/each}
</ul>

<style>
  li {
    display: grid;
    grid-template-columns: 160px minmax(0, 1fr) auto;
    gap: 16px;
    align-items: start;
  }
</style>
