<!-- @component A progress indicator. `ratio`, from 0 to 1, adds a meter. -->
<script lang="ts">
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import { t } from "@/lib/i18n";
  import Button from "./Button.svelte";
  import Meter from "./Meter.svelte";

  let { label, ratio, cancel }: { label: string; ratio?: number; cancel?: () => unknown } = $props();
</script>

<div class="stack tight" role="status">
  <div class="row muted">
    <LoaderCircle size={16} class="spin" />
    <span class="grow truncate">{label}</span>
    {#if cancel}<Button small onclick={cancel}>{t("ui-cancel")}</Button>{/if}
  </div>
  {#if ratio !== undefined}<Meter {label} {ratio} />{/if}
</div>
