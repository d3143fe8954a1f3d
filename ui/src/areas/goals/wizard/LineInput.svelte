<!-- @component A single-line input that wraps and grows, so that a long command is fully visible. -->
<script lang="ts">
  type Props = { label: string; value: string; placeholder?: string; mono?: boolean; onenter: () => unknown };
  let { label, value = $bindable(), placeholder, mono, onenter }: Props = $props();

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    onenter();
  }
</script>

<div class={["grow", { mono }]} data-text={value || placeholder}>
  <textarea rows="1" aria-label={label} {placeholder} spellcheck={!mono} bind:value {onkeydown}></textarea>
</div>

<style>
  div {
    position: relative;
  }

  /* A hidden copy of the text determines the height. */
  div::before {
    content: attr(data-text) " ";
    display: block;
    border: 1px solid transparent;
    visibility: hidden;
  }

  div::before,
  textarea {
    padding: 5px 9px;
    line-height: 20px;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  textarea {
    position: absolute;
    inset: 0;
    height: 100%;
    min-height: 0;
    overflow: hidden;
    word-spacing: inherit;
    resize: none;
  }
</style>
