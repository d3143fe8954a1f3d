<!-- @component One alert, with its actions while its condition is active. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import { commands, type Alert, type AlertAction, type AlertKind } from "@/bindings/watch";
  import { Badge, Button } from "@/components";
  import { getNowEveryMinute } from "@/lib/clock";
  import { escapeInvisible, formatDateTime, formatRelativeTime } from "@/lib/format";
  import { formatMessage, t } from "@/lib/i18n";
  import { showToast } from "@/lib/toasts.svelte";
  import type { Tone } from "@/lib/tone";

  let { alert, isActive }: { alert: Alert; isActive: boolean } = $props();

  const TONES: Partial<Record<AlertKind, Tone>> = {
    died: "danger",
    done: "success",
    green: "success",
    merged: "success",
    progress: "success",
    limit: "accent",
  };
  // Gate actions are omitted: the inbox displays the full gate and accepts a note.
  const ACTION_LABELS: Partial<Record<AlertAction, string>> = {
    raise_cap: "alert-raise-cap",
    resume: "alert-resume",
    restore: "alert-restore",
  };
  const tone = $derived(isActive || alert.is_informational ? (TONES[alert.kind] ?? "warning") : "neutral");

  async function performAction(action: AlertAction) {
    showToast(formatMessage(await commands.performAlertAction(alert.id, action)));
  }

  async function openAlert() {
    location.hash = (await commands.getAlertRoute(alert.id)) ?? location.hash;
  }
</script>

<li class="row">
  <div class="stack tight grow">
    <div class="row">
      <Badge {tone}>{formatMessage(alert.headline)}</Badge>
      <strong class="truncate" title={alert.run}>{escapeInvisible(alert.title)}</strong>
      <span class="muted small" title={formatDateTime(alert.since)}>
        {formatRelativeTime(alert.since, getNowEveryMinute())}
      </span>
    </div>
    {#if alert.detail.length}
      <p class={["pre-wrap muted", { active: isActive }]}>
        {escapeInvisible(alert.detail.map(formatMessage).join("\n"))}
      </p>
    {/if}
  </div>
  {#each alert.ended_at === null ? alert.actions : [] as action (action)}
    {const label = $derived(ACTION_LABELS[action])}
    {#if label}<Button
        small
        kind={isActive && action !== "restore" ? "primary" : "normal"}
        onclick={() => performAction(action)}
      >
        {t(label)}
      </Button>{/if}
  {/each}
  {#if alert.kind !== "gate"}
    <Button small kind={isActive ? "normal" : "quiet"} onclick={openAlert}>{t("alert-open")}</Button>
    {#if isActive}<Button
        small
        kind="quiet"
        icon={X}
        label={t("alert-dismiss")}
        onclick={() => performAction("dismiss")}
      />{/if}
  {:else if isActive}
    <Button small kind="primary" onclick={openAlert}>{t("watch-answer")}</Button>
  {/if}
</li>

<style>
  span {
    white-space: nowrap;
  }

  p {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 1;
    line-clamp: 1;
  }

  p.active {
    -webkit-line-clamp: 5;
    line-clamp: 5;
  }
</style>
