<!-- @component The latest messages and commands of an interactive session, newest first. -->
<script lang="ts">
  import Bot from "@lucide/svelte/icons/bot";
  import Terminal from "@lucide/svelte/icons/terminal";
  import User from "@lucide/svelte/icons/user";
  import type { FollowedSession } from "@/bindings/interactive";
  import { Badge, Card } from "@/components";
  import { getAgentName } from "@/lib/agents";
  import { formatCompactNumber, formatPercent, formatTime, sanitizeOutput } from "@/lib/format";
  import { t } from "@/lib/i18n";

  let { session }: { session: FollowedSession | null } = $props();

  const MAX_MESSAGE_COUNT = 12;
  const ICONS = { user: User, assistant: Bot, tool: Terminal };
  const ACTIVITY_BADGES = {
    working: { tone: "accent", label: "interactive-working" },
    command_pending: { tone: "accent", label: "interactive-command-pending" },
    awaiting_answer: { tone: "warning", label: "interactive-awaiting-answer" },
    idle: { tone: "neutral", label: "interactive-idle" },
  } as const;

  function formatContextUsage({ context, window }: FollowedSession): string | undefined {
    if (context === null) return undefined;
    if (window) return t("interactive-context-share", { share: formatPercent(context / window) });
    return t("interactive-context", { tokens: formatCompactNumber(context) });
  }
</script>

{#if session}
  <Card flush title={getAgentName(session.agent)} hint={formatContextUsage(session)}>
    {#snippet actions()}
      {const { tone, label } = $derived(ACTIVITY_BADGES[session.activity])}
      <Badge {tone}>{t(label)}</Badge>
    {/snippet}
    <ol class="list">
      {#each session.messages.slice(-MAX_MESSAGE_COUNT).reverse() as message, index (index)}
        {const Icon = $derived(ICONS[message.role])}
        <li class="row">
          <Icon size={15} class="muted" />
          <p class={["pre-wrap grow", { mono: message.role === "tool" }]}>{sanitizeOutput(message.text)}</p>
          <span class="muted small number">{formatTime(message.time)}</span>
        </li>
      {/each}
    </ol>
  </Card>
{:else}
  <Card title={t("interactive-waiting")} hint={t("interactive-waiting-hint")} />
{/if}

<style>
  p {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 4;
    line-clamp: 4;
  }
</style>
