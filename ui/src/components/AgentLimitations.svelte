<!-- @component Lists what an agent cannot give a run. It renders nothing for an agent without limitations. -->
<script lang="ts">
  import type { Message } from "@/bindings/runs";
  import { formatMessage, t } from "@/lib/i18n";

  let { limitations = [] }: { limitations?: Message[] } = $props();

  /** Groups the limitations by their `agent` argument, and removes that name from the start of each text. */
  const textsByAgent = $derived.by(() => {
    const groups: Record<string, string[]> = {};
    for (const limitation of limitations) {
      const argument = limitation.args.agent ?? "";
      const agent = typeof argument === "object" ? formatMessage(argument) : String(argument);
      const text = formatMessage(limitation);
      (groups[agent] ??= []).push(text.startsWith(`${agent}: `) ? text.slice(agent.length + 2) : text);
    }
    return Object.entries(groups);
  });
</script>

{#each textsByAgent as [agent, texts] (agent)}
  {const heading = $derived([agent, t("acp-limitations")].filter(Boolean).join(" · "))}
  <section class="small" aria-label={heading}>
    <strong>{heading}</strong>
    <ul class="muted">
      {#each texts as text, index (index)}<li class="capitalize-first">{text}</li>{/each}
    </ul>
  </section>
{/each}

<style>
  ul {
    margin: 4px 0 0;
    padding-left: 20px;
    list-style: disc;
  }
</style>
