<!-- @component A list beside the details of the selected item. Arrow keys change the selection. -->
<script lang="ts" generics="T">
  import type { Snippet } from "svelte";

  type Props = {
    items: T[];
    isSelected: (item: T) => boolean;
    onselect: (item: T) => void;
    entry: Snippet<[T]>;
    /** Rendered above the list. */
    header?: Snippet;
    children: Snippet;
  };
  let { items, isSelected, onselect, entry, header, children }: Props = $props();

  const selectedIndex = $derived(items.findIndex(isSelected));
  let list: HTMLElement;

  // Sets `scrollTop` directly, because `scrollIntoView` would also scroll the screen.
  $effect(() => {
    const row = list.children[selectedIndex];
    if (!(row instanceof HTMLElement)) return;
    const minScrollTop = row.offsetTop + row.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, minScrollTop), row.offsetTop);
  });

  function handleKeydown(event: KeyboardEvent, index: number) {
    const targetIndex = { ArrowUp: index - 1, ArrowDown: index + 1, Home: 0, End: items.length - 1 }[event.key];
    if (targetIndex === undefined) return;
    event.preventDefault();
    const row = list.querySelectorAll("button")[targetIndex];
    row?.focus();
    row?.click();
  }
</script>

<div class="list-detail">
  <div class="side stack tight">
    {@render header?.()}
    <div class="items" bind:this={list}>
      {#each items as item, index (index)}
        <button
          type="button"
          aria-current={index === selectedIndex}
          tabindex={index === Math.max(selectedIndex, 0) ? 0 : -1}
          onclick={() => onselect(item)}
          onkeydown={(event) => handleKeydown(event, index)}
        >
          {@render entry(item)}
        </button>
      {/each}
    </div>
  </div>
  <div class="stack">{@render children()}</div>
</div>

<style>
  .list-detail {
    display: grid;
    grid-template-columns: clamp(180px, 22%, 260px) minmax(0, 1fr);
    gap: 16px;
    align-items: start;
  }

  .side {
    position: sticky;
    top: 16px;
  }

  .items {
    position: relative;
    display: flex;
    flex-direction: column;
    gap: 2px;
    max-height: max(440px, 100vh - 310px);
    overflow-y: auto;
  }

  button {
    display: grid;
    flex: none;
    padding: 7px 10px;
    border: 0;
    border-radius: var(--radius);
    outline-offset: -2px;
    background: none;
    text-align: start;
    overflow-wrap: anywhere;
    cursor: pointer;
  }

  button:hover {
    background: var(--surface);
  }

  [aria-current="true"],
  [aria-current="true"]:hover {
    background: var(--accent-background);
  }
</style>
