<!-- @component An editable list of text rows, such as gates. `aside` is rendered after each input. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import X from "@lucide/svelte/icons/x";
  import { tick, type Snippet } from "svelte";
  import type { FormRow } from "@/bindings/goals";
  import { Button } from "@/components";
  import { t } from "@/lib/i18n";
  import LineInput from "./LineInput.svelte";

  type Props = { name: string; rows: FormRow[]; aside?: Snippet<[number]> };
  let { name, rows = $bindable(), aside }: Props = $props();
  let container: HTMLElement;

  async function addRow() {
    rows = [...rows, { line: null, layer: "limit", text: "" }];
    await tick();
    [...container.querySelectorAll("textarea")].at(-1)?.focus();
  }
</script>

<div class="stack tight" bind:this={container}>
  {#each rows as row, index (row)}
    <div class="row">
      <LineInput label={name} bind:value={row.text} onenter={addRow} />
      {@render aside?.(index)}
      <Button small kind="quiet" icon={X} label={t("ui-remove")} onclick={() => (rows = rows.toSpliced(index, 1))} />
    </div>
  {/each}
  <div class="row"><Button small icon={Plus} onclick={addRow}>{t("wizard-add-row", { name })}</Button></div>
</div>
