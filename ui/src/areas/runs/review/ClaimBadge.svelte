<script lang="ts">
  import type { ClaimStatus } from "@/bindings/runs";
  import { Badge } from "@/components";
  import { t } from "@/lib/i18n";

  let { status }: { status: ClaimStatus } = $props();
  const STATUS_STYLES = {
    refuted: { tone: "danger", label: "rounds-refuted" },
    uncertain: { tone: "warning", label: "rounds-uncertain" },
    supported: { tone: "success", label: "rounds-supported" },
  } as const;
</script>

<Badge tone={STATUS_STYLES[status].tone}>{t(STATUS_STYLES[status].label)}</Badge>
