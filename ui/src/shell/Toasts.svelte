<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import { Button, Notice } from "@/components";
  import { t } from "@/lib/i18n";
  import { toasts } from "@/lib/toasts.svelte";
</script>

<div class="toasts stack tight" aria-live="polite">
  {#each toasts.visible as toast (toast)}
    <div class="toast">
      <Notice tone={toast.isError ? "danger" : "success"} title={toast.text}>
        {toast.detail}
        {#snippet actions()}
          <Button kind="quiet" small icon={X} label={t("ui-dismiss")} onclick={() => toasts.dismiss(toast)} />
        {/snippet}
      </Notice>
    </div>
  {/each}
</div>

<style>
  .toasts {
    position: fixed;
    right: 20px;
    bottom: 20px;
    z-index: 10;
    width: 400px;
  }

  .toast {
    --notice-text-width: 0px;
    border-radius: var(--radius-large);
    box-shadow: var(--shadow-raised);
  }
</style>
