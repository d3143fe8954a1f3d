<!-- @component One line of a diff. With `action`, its number is a button. -->
<script lang="ts">
  import type { DiffLineKind, DiffSpan } from "@/bindings/runs";
  import { escapeInvisible } from "@/lib/format";
  import { t } from "@/lib/i18n";

  type Props = {
    kind: DiffLineKind;
    number?: number;
    spans: DiffSpan[];
    action?: { label: string; onclick: () => void };
  };
  let { kind, number, spans, action }: Props = $props();

  /** A generated file can contain a line of several megabytes, whose layout takes seconds. */
  const MAX_LINE_LENGTH = 600;
  const SIGNS = { hunk: "", added: "+", removed: "−", context: "" };
  const visibleSpans = $derived.by(() => {
    const text = spans.map((span) => span.text).join("");
    if (text.length <= MAX_LINE_LENGTH) return spans;
    const suffix = t("live-line-cut", { left: text.length - MAX_LINE_LENGTH });
    return [{ text: `${text.slice(0, MAX_LINE_LENGTH)} ${suffix}`, token: null }];
  });
</script>

<div class="line mono {kind}" data-number={number} data-sign={SIGNS[kind]}>
  {#if action}<button type="button" aria-label={action.label} title={action.label} onclick={action.onclick}
    ></button>{/if}{#each visibleSpans as { text, token }, index (index)}<span class={token}>
      {escapeInvisible(text)}
    </span>{/each}
</div>

<style>
  /* Line numbers and signs are pseudo-elements, so that they are excluded from copied text. */
  .line {
    position: relative;
    min-height: 19px;
    padding: 0 12px 0 80px;
    font-size: 12px;
    line-height: 19px;
    white-space: pre-wrap;
    word-break: break-all;
    tab-size: 4;
  }

  .line::before,
  .line::after {
    position: absolute;
    top: 0;
    color: var(--text-muted);
    pointer-events: none;
  }

  .line::before {
    left: 0;
    width: 54px;
    content: attr(data-number);
    text-align: end;
  }

  .line::after {
    left: 64px;
    content: attr(data-sign);
  }

  button {
    position: absolute;
    inset: 0 auto 0 0;
    width: 76px;
    padding: 0 0 0 8px;
    border: 0;
    background: none;
    color: var(--accent);
    font: inherit;
    text-align: start;
    cursor: pointer;
  }

  .line:hover button::before,
  button:focus-visible::before {
    content: "✎";
  }

  .hunk {
    background: var(--surface-inset);
    color: var(--text-muted);
  }

  .added {
    background: var(--success-background);
  }

  .removed {
    background: var(--danger-background);
  }

  .keyword {
    color: var(--syntax-keyword);
  }

  .string {
    color: var(--success);
  }

  .comment {
    color: var(--text-muted);
  }

  .constant {
    color: var(--warning);
  }

  .function,
  .type {
    color: var(--accent);
  }
</style>
