<!-- @component Navigates to any screen, run or settings section by a substring of its name. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import Search from "@lucide/svelte/icons/search";
  import Settings from "@lucide/svelte/icons/settings-2";
  import type { NavigationTarget } from "@/lib/area";
  import { matchesSearch } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { buildHref } from "@/lib/router.svelte";
  import { navigationEntries, listNavigationTargets, settingsSections } from "./areas";

  let { onclose }: { onclose: () => void } = $props();

  const MAX_RESULT_COUNT = 10;
  const listboxId = $props.id();
  const areaTargets = new Query(listNavigationTargets);
  let search = $state("");
  let selectedIndex = $state(0);
  let dialog: HTMLDialogElement;

  const targets: NavigationTarget[] = $derived([
    { name: t("ui-new-run"), href: buildHref("/new"), icon: Plus },
    ...navigationEntries.map(({ path, label, icon }) => ({ name: t(label), href: buildHref(path), icon })),
    ...(areaTargets.value ?? []),
    ...settingsSections.map(({ id, label }) => ({
      name: t(label),
      detail: t("prefs-title"),
      href: buildHref("/settings", { section: id }),
      icon: Settings,
    })),
  ]);
  const results = $derived(
    targets.filter(({ name, detail = "" }) => matchesSearch(`${name} ${detail}`, search)).slice(0, MAX_RESULT_COUNT),
  );

  $effect(() => dialog.showModal());

  function openTarget(target: NavigationTarget | undefined) {
    if (!target) return;
    dialog.close();
    location.hash = target.href;
  }

  function onkeydown(event: KeyboardEvent) {
    const offset = { ArrowUp: results.length - 1, ArrowDown: 1 }[event.key];
    if (offset !== undefined) selectedIndex = (selectedIndex + offset) % (results.length || 1);
    else if (event.key === "Enter") openTarget(results[selectedIndex]);
    else return;
    event.preventDefault();
  }
</script>

<dialog
  bind:this={dialog}
  aria-label={t("ui-go-to")}
  data-loading={areaTargets.loading || undefined}
  {onclose}
  onpointerdown={({ target }) => target === dialog && dialog.close()}
>
  <div class="search row">
    <Search size={17} class="muted" />
    <input
      role="combobox"
      aria-label={t("ui-go-to")}
      aria-expanded={results.length > 0}
      aria-controls={listboxId}
      aria-activedescendant={results[selectedIndex] && `${listboxId}-${selectedIndex}`}
      placeholder={t("ui-go-to-hint")}
      spellcheck="false"
      bind:value={search}
      oninput={() => (selectedIndex = 0)}
      {onkeydown}
    />
  </div>
  <div role="listbox" id={listboxId} aria-label={t("ui-go-to")} hidden={!results.length}>
    {#each results as target, index (target.href)}
      <button
        type="button"
        role="option"
        id="{listboxId}-{index}"
        class="row"
        tabindex="-1"
        aria-selected={index === selectedIndex}
        onpointermove={() => (selectedIndex = index)}
        onclick={() => openTarget(target)}
      >
        <target.icon size={16} class="muted" />
        <span class="grow truncate">{target.name}</span>
        <span class="muted small">{target.detail}</span>
      </button>
    {/each}
  </div>
  {#if !results.length}<p class="muted" role="status">{t("ui-go-to-none")}</p>{/if}
</dialog>

<style>
  dialog {
    width: 600px;
    margin-top: 11vh;
    padding: 0;
  }

  .search {
    padding: 8px 16px;
    border-bottom: 1px solid var(--border);
  }

  /* The caret and the selected row indicate focus, so the outline is redundant. */
  input {
    padding-left: 2px;
    border: 0;
    outline: 0;
    font-size: 15px;
  }

  [role="listbox"] {
    padding: 6px;
  }

  button {
    gap: 11px;
    width: 100%;
    padding: 8px 10px;
    border: 0;
    border-radius: var(--radius);
    background: none;
    text-align: start;
    cursor: pointer;
  }

  [aria-selected="true"] {
    background: var(--accent-background);
    box-shadow: inset 2px 0 var(--accent);
  }

  p {
    padding: 16px;
  }
</style>
