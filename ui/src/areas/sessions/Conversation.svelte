<!-- @component A conversation that starts at `initialPage` and loads more pages in either direction. -->
<script lang="ts">
  import { tick, untrack } from "svelte";
  import { commands, type ConversationPage } from "@/bindings/sessions";
  import { Button } from "@/components";
  import { formatDateTime } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import HighlightedText from "./HighlightedText.svelte";
  import { getRoleNames } from "./shared";

  let {
    initialPage,
    targetMessageId,
    searchText,
  }: { initialPage: ConversationPage; targetMessageId?: string; searchText: string } = $props();
  let loaded = $state.raw(untrack(() => initialPage));
  let container: HTMLElement;
  const roles = $derived(getRoleNames());

  async function loadEarlierPage() {
    if (!loaded.earlier) return;
    const page = await commands.readConversationPage(loaded.session.log, loaded.earlier, searchText);
    const distanceFromBottom = container.scrollHeight - container.scrollTop;
    loaded = { ...loaded, earlier: page.earlier, messages: [...page.messages, ...loaded.messages] };
    await tick();
    container.scrollTop = container.scrollHeight - distanceFromBottom;
  }

  async function loadLaterPage() {
    if (!loaded.later) return;
    const page = await commands.readConversationPage(loaded.session.log, loaded.later, searchText);
    loaded = { ...loaded, later: page.later, messages: [...loaded.messages, ...page.messages] };
  }

  $effect(() => {
    const message = container.querySelector("[aria-current='true']");
    const scrollTarget = message?.querySelector("mark") ?? message;
    if (scrollTarget)
      container.scrollTop +=
        scrollTarget.getBoundingClientRect().top - container.getBoundingClientRect().top - container.clientHeight / 2;
  });
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
<section bind:this={container} tabindex="0" aria-label={t("sessions-conversation")}>
  {#if loaded.earlier}<Button small onclick={loadEarlierPage}>{t("sessions-earlier")}</Button>{/if}
  {#each loaded.messages as message (message.id)}
    <article class={message.role} aria-current={message.id === targetMessageId}>
      {#if message.role === "tool"}
        <p class="pre-wrap mono muted"><HighlightedText parts={message.parts} /></p>
      {:else}
        <p class="muted small"><strong>{roles[message.role]}</strong> · {formatDateTime(message.time)}</p>
        <p class="pre-wrap"><HighlightedText parts={message.parts} /></p>
      {/if}
    </article>
  {/each}
  {#if loaded.later}<Button small onclick={loadLaterPage}>{t("sessions-later")}</Button>{/if}
</section>

<style>
  section {
    display: grid;
    flex: 1 1 0;
    align-content: start;
    gap: 8px;
    min-height: 240px;
    padding: 3px 12px 3px 3px;
    overflow-y: auto;
  }

  article {
    padding: 10px 14px;
    border: 1px solid var(--border);
    border-radius: var(--radius-large);
    background: var(--surface);
  }

  .user {
    margin-left: 48px;
    border-color: transparent;
    background: var(--accent-background);
  }

  .assistant {
    margin-right: 48px;
  }

  .tool {
    margin: 0 48px 0 14px;
    padding: 2px 12px;
    border-width: 0 0 0 2px;
    border-radius: 0;
    background: none;
  }

  article[aria-current="true"] {
    outline: 2px solid var(--warning-fill);
  }
</style>
