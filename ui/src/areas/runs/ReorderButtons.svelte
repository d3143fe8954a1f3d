<!-- @component Buttons that move `item` by one position in `order`. -->
<script lang="ts" generics="T">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import { Button } from "@/components";
  import { t } from "@/lib/i18n";

  let { order, item, name, onchange }: { order: T[]; item: T; name: string; onchange: (order: T[]) => unknown } =
    $props();
  const index = $derived(order.indexOf(item));
  const moveTo = (targetIndex: number) => onchange(order.toSpliced(index, 1).toSpliced(targetIndex, 0, item));
</script>

<Button
  kind="quiet"
  small
  icon={ArrowUp}
  label={t("board-earlier", { name })}
  disabled={index === 0}
  onclick={() => moveTo(index - 1)}
/>
<Button
  kind="quiet"
  small
  icon={ArrowDown}
  label={t("board-later", { name })}
  disabled={index === order.length - 1}
  onclick={() => moveTo(index + 1)}
/>
