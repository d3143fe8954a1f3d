<!-- @component One session: its conversation, metrics and actions. -->
<script lang="ts">
  import ArchiveRestore from "@lucide/svelte/icons/archive-restore";
  import EyeOff from "@lucide/svelte/icons/eye-off";
  import Play from "@lucide/svelte/icons/play";
  import { commands, type IndexedSession } from "@/bindings/sessions";
  import { Badge, Button, CopyButton, Notice, Page, QueryResult, Tabs } from "@/components";
  import { getAgentName } from "@/lib/agents";
  import { formatDateTime, sanitizeOutput } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { buildHref, navigate, route } from "@/lib/router.svelte";
  import AdoptDialog from "./AdoptDialog.svelte";
  import Conversation from "./Conversation.svelte";
  import ExclusionDialog from "./ExclusionDialog.svelte";
  import SessionMetrics from "./SessionMetrics.svelte";
  import { restoreSession } from "./shared";
  import StorageBadge from "./StorageBadge.svelte";

  const MAX_TITLE_LENGTH = 70;

  const message = $derived(route.params.message);
  const searchText = $derived(route.params.q ?? "");
  const log = $derived(Number(route.params.log) || 0);
  const initialPage = new Query(() =>
    commands.readConversationPage(log, message ? { kind: "around", message } : { kind: "start" }, searchText),
  );
  let tab = $state<"conversation" | "metrics">("conversation");
  let isForgetDialogOpen = $state(false);
  // The wizard navigates back here with the new run's id in `run`.
  let isAdoptDialogOpen = $state("run" in route.params);

  function formatTitle(session: IndexedSession): string {
    const characters = [...(sanitizeOutput(session.title) || session.id)];
    return characters.slice(0, MAX_TITLE_LENGTH).join("") + (characters.length > MAX_TITLE_LENGTH ? "…" : "");
  }
</script>

<QueryResult query={initialPage}>
  {#snippet children(page)}
    {const session = $derived(page.session)}
    {const forgetLabel = $derived(session.parent ? t("sessions-forget-subagent") : t("sessions-forget"))}
    <Page
      fill={tab === "conversation"}
      title={formatTitle(session)}
      back={{
        href: buildHref("/sessions", { ...route.params, log: null, message: null, run: null }),
        label: t("sessions-title"),
      }}
    >
      {#snippet subtitle()}
        <span>{getAgentName(session.agent)}</span>
        <span class="mono">{sanitizeOutput(session.project)}</span>
        {#if session.started}<span>{formatDateTime(session.started)}</span>{/if}
        {#if session.parent}<Badge>{t("sessions-subagent")}</Badge>{/if}
        <StorageBadge keeping={session.keeping} />
      {/snippet}

      <div class="row wrap">
        {#if session.resume}<CopyButton text={session.resume}>{t("sessions-copy-resume")}</CopyButton>{/if}
        {#if session.keeping === "archived"}
          <Button icon={ArchiveRestore} onclick={() => restoreSession(session.file).then(initialPage.refresh)}>
            {t("sessions-restore")}
          </Button>
        {:else if session.keeping === "with_agent" && !session.parent && ["codex", "claude"].includes(session.agent)}
          <Button icon={Play} onclick={() => (isAdoptDialogOpen = true)}>{t("sessions-adopt")}</Button>
        {/if}
        <Button kind="quiet" icon={EyeOff} onclick={() => (isForgetDialogOpen = true)}>{forgetLabel}</Button>
      </div>

      <Tabs
        label={t("sessions-title")}
        bind:value={tab}
        tabs={[
          { id: "conversation", label: t("sessions-conversation") },
          { id: "metrics", label: t("sessions-figures") },
        ]}
      >
        {#if tab === "conversation"}
          {#key page}<Conversation initialPage={page} targetMessageId={message} {searchText} />{/key}
        {:else if session.keeping === "deleted"}
          <Notice title={t("sessions-deleted-detail")} />
        {:else}
          <SessionMetrics file={session.file} />
        {/if}
      </Tabs>
    </Page>

    {#if isAdoptDialogOpen}<AdoptDialog {session} onclose={() => (isAdoptDialogOpen = false)} />{/if}
    {#if isForgetDialogOpen}
      <ExclusionDialog
        title={forgetLabel}
        change={{ kind: "forget", session: session.id }}
        onapplied={() => navigate("/sessions")}
        onclose={() => (isForgetDialogOpen = false)}
      />
    {/if}
  {/snippet}
</QueryResult>
