<!-- @component An editable list of paths, with buttons to add the `proposed` ones. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import X from "@lucide/svelte/icons/x";
  import { Button, Field } from "@/components";
  import { t } from "@/lib/i18n";

  type Props = {
    label: string;
    hint: string;
    paths: string[];
    proposed?: string[];
    /** The text that has been typed and not yet added. */
    inputText: string;
  };
  let { label, hint, paths = $bindable(), proposed = [], inputText = $bindable() }: Props = $props();
  const suggestions = $derived(proposed.filter((path) => !paths.includes(path)));

  function addPath(path: string) {
    if (path && !paths.includes(path)) paths = [...paths, path];
  }

  function commitInput() {
    if (!inputText) return;
    addPath(inputText.trim());
    inputText = "";
  }
</script>

<div class="stack tight">
  <Field {label} {hint}>
    <input
      class="mono"
      spellcheck="false"
      placeholder={t("wizard-path-placeholder")}
      bind:value={inputText}
      onkeydown={({ key }) => key === "Enter" && commitInput()}
      onblur={commitInput}
    />
  </Field>
  {#if paths.length || suggestions.length}
    <div class="row wrap">
      {#each paths as path, index (index)}
        <span class="path row">
          <code>{path}</code>
          <Button
            small
            kind="quiet"
            icon={X}
            label={t("wizard-remove-path", { path })}
            onclick={() => (paths = paths.toSpliced(index, 1))}
          />
        </span>
      {/each}
      {#each suggestions as path (path)}
        <Button small kind="quiet" icon={Plus} onclick={() => addPath(path)}><code>{path}</code></Button>
      {/each}
    </div>
  {/if}
</div>

<style>
  .path {
    gap: 0;
    padding-left: 10px;
    border-radius: var(--radius);
    background: var(--accent-background);
  }
</style>
