<!-- @component A directory path input with a button for the native picker. -->
<script lang="ts">
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import { commands } from "@/bindings/shell";
  import { t } from "@/lib/i18n";
  import Button from "./Button.svelte";
  import Field from "./Field.svelte";

  type Props = { label: string; hint?: string; error?: string; value: string; onpick?: (directory: string) => unknown };
  let { value = $bindable(), onpick, ...field }: Props = $props();

  async function pickDirectory() {
    const directory = await commands.pickDirectory(field.label);
    if (directory === null) return;
    value = directory;
    await onpick?.(directory);
  }
</script>

<Field {...field}>
  <span class="row">
    <input class="mono" spellcheck="false" bind:value />
    <Button icon={FolderOpen} onclick={pickDirectory}>{t("ui-browse")}</Button>
  </span>
</Field>
