<!-- @component The severity of an open issue. -->
<script lang="ts">
  import { Badge } from "@/components";
  import { t } from "@/lib/i18n";

  let { isBlocking }: { isBlocking: boolean } = $props();
</script>

<Badge tone={isBlocking ? "danger" : "warning"}>{isBlocking ? t("rounds-blocking") : t("rounds-open")}</Badge>
