<!-- @component The result of each shortcut and each check in the rehearsal. -->
<script lang="ts">
  import ShieldAlert from "@lucide/svelte/icons/shield-alert";
  import ShieldCheck from "@lucide/svelte/icons/shield-check";
  import VerdictIcon from "@/areas/runs/VerdictIcon.svelte";
  import type { Rehearsal } from "@/bindings/goals";
  import { Badge, Card, CodeBlock, Disclosure, InlineMarkdown } from "@/components";
  import { formatDuration } from "@/lib/format";
  import { formatMessage, t } from "@/lib/i18n";

  let { rehearsal }: { rehearsal: Rehearsal } = $props();
</script>

{#if rehearsal.shortcuts.length}
  <Card title={t("wizard-shortcuts")} flush>
    <ul class="list">
      {#each rehearsal.shortcuts as { name, passes, outcome }, index (index)}
        <li class="row">
          <div class="grow">
            <p class="capitalize-first">{formatMessage(name)}</p>
            <p class="muted small"><InlineMarkdown text={formatMessage(outcome)} /></p>
          </div>
          <Badge tone={passes ? "danger" : "success"} icon={passes ? ShieldAlert : ShieldCheck}>
            {passes ? t("wizard-gets-through") : t("wizard-stopped")}
          </Badge>
        </li>
      {/each}
    </ul>
  </Card>
{/if}
<Card title={t("wizard-checks-today")} flush>
  {#each rehearsal.checks as { id, text, verdict, summary: resultSummary, ms, tail } (id)}
    <Disclosure>
      {#snippet summary()}
        <VerdictIcon {verdict} />
        <div class="grow">
          <p><InlineMarkdown {text} /></p>
          <p class="muted small"><strong>{id}</strong> {formatMessage(resultSummary)}</p>
        </div>
        <span class="muted small number">{formatDuration(ms)}</span>
      {/snippet}
      <CodeBlock text={tail} output />
    </Disclosure>
  {/each}
</Card>
