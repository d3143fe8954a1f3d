<!-- @component The permissions that the goal grants. The file is untrusted, so the user confirms them once. -->
<script lang="ts">
  import type { StartPreview } from "@/bindings/goals";
  import { InlineMarkdown, Notice, Toggle } from "@/components";
  import { escapeInvisible } from "@/lib/format";
  import { t } from "@/lib/i18n";

  let { preview, confirmed = $bindable() }: { preview: StartPreview; confirmed: boolean } = $props();
</script>

<Notice tone={preview.permissions_confirmed ? "neutral" : "warning"} title={t("wizard-permissions")}>
  <div class="stack tight">
    <ul>
      {#each preview.permissions as permission, index (index)}<li>
          <InlineMarkdown text={escapeInvisible(permission)} />
        </li>{/each}
    </ul>
    {#if !preview.permissions_confirmed}
      <Toggle label={t("wizard-confirm")} hint={t("wizard-confirm-hint")} bind:checked={confirmed} />
    {/if}
  </div>
</Notice>

<style>
  ul {
    padding-left: 18px;
  }
</style>
