<!-- @component A button with a dropdown menu of secondary actions. -->
<script lang="ts" module>
  import type { LucideIcon } from "@lucide/svelte";

  export type MenuItem = { label: string; icon: LucideIcon; danger?: boolean; action: () => unknown };
</script>

<script lang="ts">
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import { runWithErrorToast } from "@/lib/toasts.svelte";
  import Button from "./Button.svelte";

  let { label, items }: { label: string; items: MenuItem[] } = $props();
  let open = $state(false);
  let container: HTMLElement;

  function closeMenu() {
    open = false;
    container.querySelector("button")?.focus();
  }

  function handleKeydown(event: KeyboardEvent, index: number) {
    if (event.key === "Escape" || event.key === "Tab") return closeMenu();
    const targetIndex = { ArrowUp: index - 1, ArrowDown: (index + 1) % items.length, Home: 0, End: -1 }[event.key];
    if (targetIndex === undefined) return;
    event.preventDefault();
    [...container.querySelectorAll<HTMLElement>("[role=menuitem]")].at(targetIndex)?.focus();
  }
</script>

<svelte:window onpointerdown={({ target }) => (open &&= target instanceof Node && container.contains(target))} />

<div class="container" bind:this={container}>
  <Button icon={Ellipsis} {label} aria-haspopup="menu" aria-expanded={open} onclick={() => (open = !open)} />
  {#if open}
    <div role="menu" aria-label={label} {@attach (menu) => menu.querySelector("button")?.focus()}>
      {#each items as item, index (item.label)}
        <button
          type="button"
          role="menuitem"
          class={["row", item.danger && "tone-danger tone-text"]}
          onkeydown={(event) => handleKeydown(event, index)}
          onclick={() => {
            closeMenu();
            void runWithErrorToast(item.action);
          }}
        >
          <item.icon size={15} />{item.label}
        </button>
      {/each}
    </div>
  {/if}
</div>

<style>
  .container {
    position: relative;
  }

  [role="menu"] {
    position: absolute;
    top: calc(100% + 6px);
    right: 0;
    z-index: 5;
    padding: 5px;
    border: 1px solid var(--border);
    border-radius: var(--radius-large);
    background: var(--surface);
    box-shadow: var(--shadow-raised);
  }

  [role="menuitem"] {
    width: 100%;
    padding: 7px 12px 7px 9px;
    border: 0;
    border-radius: var(--radius);
    outline-offset: -2px;
    background: none;
    white-space: nowrap;
    cursor: pointer;
  }

  [role="menuitem"]:hover {
    background: var(--surface-inset);
  }
</style>
