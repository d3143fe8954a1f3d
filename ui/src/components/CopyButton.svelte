<!-- @component Copies `text` to the clipboard. Without children it is an icon button. -->
<script lang="ts">
  import Copy from "@lucide/svelte/icons/copy";
  import type { Snippet } from "svelte";
  import { t } from "@/lib/i18n";
  import { showToast } from "@/lib/toasts.svelte";
  import Button from "./Button.svelte";

  let { text, children }: { text: string; children?: Snippet } = $props();

  async function copyText() {
    await navigator.clipboard.writeText(text);
    showToast(t("ui-copied"));
  }
</script>

{#if children}
  <Button icon={Copy} onclick={copyText}>{@render children()}</Button>
{:else}
  <Button kind="quiet" small icon={Copy} label={t("ui-copy")} onclick={copyText} />
{/if}
