<script lang="ts">
  import { runWithErrorToast } from "@/lib/toasts.svelte";

  type Props = {
    label: string;
    hint?: string;
    checked: boolean;
    disabled?: boolean;
    onchange?: (checked: boolean) => unknown;
  };
  let { label, hint, checked = $bindable(), disabled, onchange }: Props = $props();
</script>

<label>
  <input
    type="checkbox"
    role="switch"
    {disabled}
    bind:checked
    onchange={({ currentTarget }) => runWithErrorToast(() => onchange?.(currentTarget.checked))}
  />
  <span class="grow">
    <span class="name">{label}</span>
    {#if hint}<span class="small muted">{hint}</span>{/if}
  </span>
</label>

<style>
  label {
    display: flex;
    gap: 10px;
    cursor: pointer;
  }

  .name {
    display: block;
    font-weight: 550;
  }

  input {
    flex: none;
    width: 32px;
    height: 18px;
    margin: 2px 0 0;
    border-radius: 9px;
    appearance: none;
    background: radial-gradient(circle, var(--surface) 6.5px, transparent 7.2px) left / 18px no-repeat
      var(--border-strong);
    cursor: inherit;
    transition: background-position 120ms;
  }

  input:checked {
    background-color: var(--accent);
    background-position: right;
  }

  input:focus-visible {
    outline-offset: 2px;
  }
</style>
