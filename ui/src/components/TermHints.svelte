<!--
@component Defines product terms on the screen that uses them. A long list is collapsed to one line with their names.
Each term has the messages `term-name-TERM` and `term-definition-TERM`.
-->
<script lang="ts">
  import CircleHelp from "@lucide/svelte/icons/circle-question-mark";
  import { t } from "@/lib/i18n";

  let { terms }: { terms: string[] } = $props();

  const MAX_EXPANDED_TERM_COUNT = 2;
  let isOpen = $state(false);
  const getTermName = (term: string) => t(`term-name-${term}`);
</script>

{#snippet definitions()}
  <dl class="muted small">
    {#each terms as term (term)}
      <div>
        <dt>{getTermName(term)}:</dt>
        <dd>{t(`term-definition-${term}`)}</dd>
      </div>
    {/each}
  </dl>
{/snippet}

{#if terms.length <= MAX_EXPANDED_TERM_COUNT}
  {@render definitions()}
{:else}
  <details bind:open={isOpen}>
    <summary class="muted small">
      <CircleHelp size={14} />
      <span>{t("term-list", { terms: terms.map((term) => getTermName(term).toLowerCase()).join(", ") })}</span>
    </summary>
    {#if isOpen}{@render definitions()}{/if}
  </details>
{/if}

<style>
  summary {
    display: flex;
    align-items: center;
    gap: 6px;
    width: fit-content;
    list-style: none;
  }

  summary::-webkit-details-marker {
    display: none;
  }

  summary span {
    text-decoration: underline dotted;
    text-underline-offset: 3px;
  }

  dl {
    display: grid;
    gap: 3px;
    margin: 0;
  }

  details dl {
    margin: 6px 0 0 20px;
  }

  dt,
  dd {
    display: inline;
    margin: 0;
  }

  dt {
    color: var(--text);
    font-weight: 600;
  }
</style>
