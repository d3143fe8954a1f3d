<!-- @component An error's message and remedy. Renders nothing if `error` is undefined. -->
<script lang="ts">
  import type { ServiceError } from "@/lib/errors";
  import { formatMessage, formatRemedy, t } from "@/lib/i18n";
  import Button from "./Button.svelte";
  import InlineMarkdown from "./InlineMarkdown.svelte";
  import Notice from "./Notice.svelte";

  let { error, retry }: { error: ServiceError | undefined; retry?: () => unknown } = $props();
</script>

{#if error}
  <Notice tone="danger" title={formatMessage(error.message)}>
    <p class="pre-wrap"><InlineMarkdown text={formatRemedy(error.message) ?? ""} /></p>
    {#snippet actions()}
      {#if retry}<Button small onclick={retry}>{t("ui-retry")}</Button>{/if}
    {/snippet}
  </Notice>
{/if}
