<!-- @component A tab list and the panel of the selected tab. Arrow keys change the selection. -->
<script lang="ts" generics="Id extends string">
  import type { Snippet } from "svelte";

  type Props = {
    label: string;
    tabs: { id: Id; label: string; count?: number }[];
    value: Id;
    onchange?: (id: Id) => void;
    children: Snippet;
  };
  let { label, tabs, value = $bindable(), onchange, children }: Props = $props();
  const panelId = $props.id();

  function selectTab(id: Id) {
    value = id;
    onchange?.(id);
  }

  function handleKeydown(event: KeyboardEvent, index: number) {
    const targetIndex = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    const tab = targetIndex === undefined ? undefined : tabs.at(targetIndex);
    if (!tab) return;
    event.preventDefault();
    selectTab(tab.id);
    document.getElementById(`${panelId}-${tab.id}`)?.focus();
  }
</script>

<div role="tablist" aria-label={label}>
  {#each tabs as tab, index (tab.id)}
    <button
      type="button"
      role="tab"
      id="{panelId}-{tab.id}"
      aria-selected={tab.id === value}
      aria-controls={panelId}
      tabindex={tab.id === value ? 0 : -1}
      onclick={() => selectTab(tab.id)}
      onkeydown={(event) => handleKeydown(event, index)}
    >
      <span>{tab.label}</span>
      {#if tab.count}<span class="count">{tab.count}</span>{/if}
    </button>
  {/each}
</div>
<div class="stack" role="tabpanel" id={panelId} aria-labelledby="{panelId}-{value}">{@render children()}</div>

<style>
  [role="tablist"] {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    gap: 0 clamp(14px, 1.6vw, 20px);
    box-shadow: inset 0 -1px var(--border);
  }

  button {
    padding: 7px 0;
    border: 0;
    border-bottom: 2px solid transparent;
    background: none;
    color: var(--text-muted);
    font-weight: 550;
    cursor: pointer;
  }

  button:hover,
  [aria-selected="true"] {
    color: var(--text);
  }

  [aria-selected="true"] {
    border-color: var(--accent);
  }

  .count {
    padding: 1px 6px;
    border-radius: 9px;
    background: var(--accent-background);
    color: var(--accent);
    font-size: 12px;
  }

  [role="tabpanel"] {
    flex: 1;
    min-height: 0;
  }
</style>
