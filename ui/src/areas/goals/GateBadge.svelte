<script lang="ts">
  import MessageSquare from "@lucide/svelte/icons/message-square";
  import ShieldCheck from "@lucide/svelte/icons/shield-check";
  import type { Enforcement } from "@/bindings/goals";
  import { Badge } from "@/components";
  import { t } from "@/lib/i18n";

  let { enforcement }: { enforcement: Enforcement } = $props();
</script>

{#if enforcement === "enforced"}
  <Badge tone="success" icon={ShieldCheck}>{t("wizard-enforced")}</Badge>
{:else}
  <Badge icon={MessageSquare}>{t("wizard-told")}</Badge>
{/if}
