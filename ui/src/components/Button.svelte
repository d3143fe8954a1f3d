<!-- @component A button, or a link styled as one. It is busy while `onclick` is pending, and toasts its error. -->
<script lang="ts">
  import type { LucideIcon } from "@lucide/svelte";
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import type { Snippet } from "svelte";
  import type { HTMLAttributes } from "svelte/elements";
  import { runWithErrorToast } from "@/lib/toasts.svelte";

  type Props = Omit<HTMLAttributes<HTMLElement>, "onclick"> & {
    kind?: "primary" | "normal" | "quiet" | "danger";
    small?: boolean;
    icon?: LucideIcon;
    /** The accessible name of an icon button. */
    label?: string;
    href?: string;
    submit?: boolean;
    disabled?: boolean;
    busy?: boolean;
    onclick?: () => unknown;
    children?: Snippet;
  };
  let {
    kind = "normal",
    small,
    icon: Icon,
    label,
    href,
    submit,
    disabled,
    busy,
    onclick,
    children,
    ...rest
  }: Props = $props();

  let isPending = $state(false);
  const isBusy = $derived(busy || isPending);
  const commonAttributes = $derived({ "aria-label": label, title: label, ...rest });

  // A busy button is not `disabled`, because that would remove keyboard focus.
  async function handleClick(event: MouseEvent) {
    if (isBusy) return event.preventDefault();
    if (!onclick) return;
    isPending = true;
    await runWithErrorToast(onclick);
    isPending = false;
  }
</script>

{#snippet content()}
  {#if isBusy}<LoaderCircle size={15} class="spin" />{:else if Icon}<Icon size={15} />{/if}
  {@render children?.()}
{/snippet}

{#if href}
  <a {...commonAttributes} {href} class={["button", kind, { small, square: !children }]}>{@render content()}</a>
{:else}
  <button
    {...commonAttributes}
    type={submit ? "submit" : "button"}
    class={["button", kind, { small, square: !children }]}
    {disabled}
    aria-busy={isBusy}
    onclick={handleClick}
  >
    {@render content()}
  </button>
{/if}

<style>
  .button {
    --height: 34px;
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 6px;
    height: var(--height);
    padding: 0 13px;
    border: 1px solid color-mix(in srgb, var(--border-strong) 50%, var(--border));
    border-radius: var(--radius);
    background: var(--surface);
    color: var(--text);
    font-weight: 550;
    text-decoration: none;
    white-space: nowrap;
    cursor: pointer;
  }

  .button:hover {
    background: var(--surface-inset);
  }

  .small {
    --height: 28px;
    padding: 0 9px;
    font-size: 13px;
  }

  .square {
    width: var(--height);
    padding: 0;
  }

  .primary,
  .primary:hover {
    border-color: transparent;
    background: var(--accent);
    color: var(--on-accent);
  }

  .primary:hover {
    background: color-mix(in srgb, var(--accent) 85%, var(--text));
  }

  .quiet {
    border-color: transparent;
    background: none;
    color: var(--text-muted);
  }

  .danger {
    color: var(--danger);
  }

  .danger:hover {
    background: var(--danger-background);
  }

  .button:disabled {
    opacity: 0.5;
    cursor: default;
  }
</style>
