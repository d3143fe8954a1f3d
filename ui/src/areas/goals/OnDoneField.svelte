<!-- @component Where a run works, and how its work reaches the user's branch. -->
<script lang="ts">
  import type { OnDone, Options } from "@/bindings/goals";
  import { Field } from "@/components";
  import { t } from "@/lib/i18n";

  /** `value` is `null` for a run in place. */
  type Props = { value: OnDone | null; onchange: (options: Pick<Options, "on_done" | "in_place">) => unknown };
  let { value, onchange }: Props = $props();

  const choices = $derived([
    { onDone: "review", label: t("changes-choice-review"), hint: t("changes-choice-review-hint") },
    { onDone: "apply", label: t("changes-choice-apply"), hint: t("changes-choice-apply-hint") },
    { onDone: "branch", label: t("changes-choice-branch"), hint: t("changes-choice-branch-hint") },
    { onDone: "pull_request", label: t("publish-choice"), hint: t("publish-choice-hint") },
    { onDone: null, label: t("changes-choice-in-place"), hint: t("changes-choice-in-place-hint") },
  ] satisfies { onDone: OnDone | null; label: string; hint: string }[]);

  function selectChoice(index: number) {
    const onDone = choices[index]?.onDone ?? null;
    onchange({ on_done: onDone, in_place: onDone === null });
  }
</script>

<Field label={t("changes-on-done")} hint={choices.find((choice) => choice.onDone === value)?.hint}>
  <select value={value ?? ""} onchange={(event) => selectChoice(event.currentTarget.selectedIndex)}>
    {#each choices as { onDone, label } (onDone)}<option value={onDone ?? ""}>{label}</option>{/each}
  </select>
</Field>
