<!-- @component States what a start consents to, and shows the controls in `children` on request. -->
<script lang="ts">
  import { untrack, type Snippet } from "svelte";
  import type { Options, StartPreview } from "@/bindings/goals";
  import { Card, Disclosure } from "@/components";
  import { formatCompactNumber, formatDollars, formatDuration } from "@/lib/format";
  import { t } from "@/lib/i18n";

  let { preview, overrides, children }: { preview: StartPreview; overrides: Options; children: Snippet } = $props();
  const { caps, allowed, agent } = $derived(preview);
  const hasSandbox = $derived(agent.kind !== "command" && (overrides.sandbox ?? preview.sandbox));
  const sandboxKey = $derived(
    (overrides.network ?? preview.network) ? "wizard-access-network" : "wizard-access-offline",
  );

  // A later start or a second account is never folded away.
  const startOpen = untrack(() => !!(preview.start_at || preview.options.fallback_agent));

  const rows = $derived([
    { label: t("wizard-project"), text: preview.project },
    {
      label: t("live-caps-title"),
      text: t("wizard-caps-summary", {
        cycles: caps.cycles,
        time: formatDuration(caps.total_ms),
        tokens: formatCompactNumber(caps.tokens),
        cost: formatDollars(caps.usd ?? 0),
      }),
    },
    { label: t("wizard-gates"), text: t(preview.enforces_gates ? "wizard-gates-enforced" : "wizard-gates-requested") },
    { label: t("wizard-allowed"), text: allowed.join(", ") || t("wizard-anywhere") },
    { label: t("wizard-access"), text: t(hasSandbox ? sandboxKey : "wizard-access-unrestricted") },
  ]);
</script>

<Card flush>
  <dl>
    {#each rows as { label, text } (label)}
      <dt class="muted">{label}</dt>
      <dd>{text}</dd>
    {/each}
  </dl>
  <Disclosure {startOpen} flush>
    {#snippet summary()}<strong>{t("wizard-all-settings")}</strong>{/snippet}
    <div class="settings stack">{@render children()}</div>
  </Disclosure>
</Card>

<style>
  dl {
    display: grid;
    grid-template-columns: fit-content(32%) minmax(0, 1fr);
    gap: 6px 16px;
    padding: 12px 16px;
    border-bottom: 1px solid var(--border);
    overflow-wrap: anywhere;
  }

  .settings {
    padding: 2px 10px 10px;
  }
</style>
