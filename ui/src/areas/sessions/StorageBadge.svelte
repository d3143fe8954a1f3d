<!-- @component A badge for a session whose log is archived or deleted. -->
<script lang="ts">
  import type { LogLocation } from "@/bindings/sessions";
  import { Badge } from "@/components";
  import { t } from "@/lib/i18n";

  let { keeping }: { keeping: LogLocation } = $props();
</script>

{#if keeping === "archived"}
  <Badge>{t("sessions-archived")}</Badge>
{:else if keeping === "deleted"}
  <Badge>{t("sessions-deleted")}</Badge>
{/if}
