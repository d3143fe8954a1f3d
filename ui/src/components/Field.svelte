<!-- @component Labels the one `<input>`, `<select>` or `<textarea>` inside it. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  let { label, hint, error, children }: { label: string; hint?: string; error?: string; children: Snippet } = $props();
</script>

<label>
  <span class="name">{label}</span>
  {@render children()}
  {#if error}
    <span class="small tone-danger tone-text" role="alert">{error}</span>
  {:else if hint}
    <span class="small muted">{hint}</span>
  {/if}
</label>

<style>
  label {
    display: flex;
    flex-direction: column;
    gap: 4px;
    min-width: 0;
  }

  .name {
    font-size: 13px;
    font-weight: 600;
  }
</style>
