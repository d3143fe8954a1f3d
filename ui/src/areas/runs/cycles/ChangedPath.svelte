<script lang="ts">
  import type { ChangeKind } from "@/bindings/runs";
  import { Badge } from "@/components";
  import { escapeInvisible } from "@/lib/format";
  import { t } from "@/lib/i18n";

  let { path, kind }: { path: string; kind: ChangeKind } = $props();
</script>

<span class="row grow">
  <code>{escapeInvisible(path)}</code>
  {#if kind === "added"}<Badge tone="success">{t("live-added")}</Badge>{/if}
  {#if kind === "deleted"}<Badge tone="danger">{t("live-deleted")}</Badge>{/if}
</span>
