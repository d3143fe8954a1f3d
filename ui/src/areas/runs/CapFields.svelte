<!-- @component The inputs for all caps. The service validates each change, and its error is displayed at the input. -->
<script lang="ts">
  import { onMount } from "svelte";
  import { commands, type Options } from "@/bindings/runs";
  import { Field } from "@/components";
  import { formatMessage, t } from "@/lib/i18n";
  import { findOptionError } from "@/lib/options";
  import { runWithErrorToast } from "@/lib/toasts.svelte";
  import { CAP_FIELDS, fromDisplayAmount, toDisplayAmount, type CapAmounts, type CapField } from "./caps";

  type Props = {
    amounts: CapAmounts;
    /** The amounts that apply to empty inputs. */
    placeholders: CapAmounts | undefined;
    stopBy: string;
    /** Options that may be invalid already, such as those of a restored draft. */
    initialOptions?: Options;
    /** Called at each keystroke, with valid and invalid values alike. An empty input gives `null`. */
    onamount: (field: CapField, amount: number | null) => void;
    onstopby: (stopBy: string) => void;
    /** The error message of each invalid option. */
    errors?: Partial<Record<keyof Options, string>>;
  };
  let { amounts, placeholders, stopBy, initialOptions, onamount, onstopby, errors = $bindable() }: Props = $props();

  /** Keeps every converted amount within its Rust integer type, so that the request can be deserialised. */
  const MAX_DISPLAY_AMOUNT = 1e6;
  /** Stands for text that is not a number in range. It is invalid for every cap, so it cannot be saved. */
  const INVALID_DISPLAY_AMOUNT = -1;

  const formatAmount = (field: CapField, amount?: number | null) =>
    amount == null ? "" : String(toDisplayAmount(field, amount));

  function setError(option: keyof Options, message: string | undefined) {
    errors = { ...errors, [option]: message };
  }

  onMount(() => {
    void runWithErrorToast(async () => {
      const invalidOptions = initialOptions ? await commands.validateOptions(initialOptions) : [];
      for (const { error, message } of invalidOptions) setError(error.field, formatMessage(message));
    });
  });

  function parseAmount(field: CapField, input: HTMLInputElement): number | null {
    if (!input.validity.valid) return fromDisplayAmount(field, INVALID_DISPLAY_AMOUNT);
    return input.value ? fromDisplayAmount(field, input.valueAsNumber) : null;
  }

  function changeAmount(field: CapField, input: HTMLInputElement) {
    setError(field.option, undefined);
    onamount(field, parseAmount(field, input));
  }

  function changeStopBy(input: HTMLInputElement) {
    setError("stop_by", undefined);
    onstopby(input.value.trim());
  }

  async function validateOption(option: keyof Options, value: number | string | null, input: HTMLInputElement) {
    if (!input.validity.valid) return setError(option, input.validationMessage);
    const validatedText = input.value;
    const invalidOptions = await commands.validateOptions({ [option]: value });
    if (input.value === validatedText) setError(option, findOptionError(invalidOptions, option));
  }
</script>

<div class="columns" style:--column="190px">
  {#each CAP_FIELDS as field (field.option)}
    <Field label={t(field.label)} error={errors?.[field.option]}>
      <input
        type="number"
        max={MAX_DISPLAY_AMOUNT}
        step="any"
        placeholder={formatAmount(field, placeholders?.[field.cap])}
        defaultValue={formatAmount(field, amounts[field.cap])}
        aria-invalid={!!errors?.[field.option]}
        oninput={({ currentTarget }) => changeAmount(field, currentTarget)}
        onchange={({ currentTarget: input }) =>
          runWithErrorToast(() => validateOption(field.option, parseAmount(field, input), input))}
      />
    </Field>
  {/each}
  <Field label={t("live-cap-stop-by")} error={errors?.stop_by}>
    <input
      placeholder="HH:MM"
      defaultValue={stopBy}
      aria-invalid={!!errors?.stop_by}
      oninput={({ currentTarget }) => changeStopBy(currentTarget)}
      onchange={({ currentTarget: input }) =>
        runWithErrorToast(() => validateOption("stop_by", input.value.trim(), input))}
    />
  </Field>
</div>
