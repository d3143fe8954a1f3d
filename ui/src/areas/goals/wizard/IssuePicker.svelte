<!-- @component Picks an open issue of the project's repository or of another one, or any issue by its URL. -->
<script lang="ts">
  import { commands, type IssueChoice } from "@/bindings/goals";
  import { Badge, Button, Dialog, Field, QueryResult } from "@/components";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { buildHref } from "@/lib/router.svelte";
  import type { DraftEditor } from "./editor.svelte";

  let { editor, onclose }: { editor: DraftEditor; onclose: () => void } = $props();
  const project = $derived(editor.draft.project);
  let searchText = $state("");
  let repositoryText = $state("");
  let repository = $state("");
  let selectedUrl = $state("");
  const choices = new Query(() => commands.listIssues(project, repository || null));
  const typedUrl = $derived(/^https?:\/\//i.test(searchText.trim()) ? searchText.trim() : "");
  const url = $derived(typedUrl || selectedUrl);

  function matchesSearch({ reference, title, labels }: IssueChoice): boolean {
    const text = [reference, title, ...labels].join(" ").toLowerCase();
    const words = searchText.toLowerCase().split(/\s+/);
    return words.every((word) => text.includes(word));
  }

  function loadRepository(event: Event) {
    event.preventDefault();
    selectedUrl = "";
    repository = repositoryText.trim();
  }
</script>

<Dialog
  wide
  title={t("forge-pick-issue")}
  submit={{ label: t("forge-use-issue"), disabled: !url, action: () => editor.applyIssue(url) }}
  {onclose}
>
  <Field label={t("forge-search")} hint={t("forge-search-hint")}>
    <input spellcheck="false" bind:value={searchText} />
  </Field>
  {#if !typedUrl}
    <Field label={t("forge-repository")}>
      <input
        spellcheck="false"
        placeholder={choices.value?.repository ?? "owner/name"}
        bind:value={repositoryText}
        onchange={loadRepository}
        onkeydown={(event) => event.key === "Enter" && loadRepository(event)}
      />
    </Field>
    <QueryResult query={choices}>
      {#snippet children({ issues, is_truncated })}
        <div class="issues" role="radiogroup" aria-label={t("forge-open-issues")}>
          {#each issues.filter(matchesSearch) as issue (issue.url)}
            <label class="row">
              <input type="radio" name="issue" value={issue.url} bind:group={selectedUrl} />
              <span class="grow title">{issue.title}</span>
              {#each issue.labels.slice(0, 3) as label, index (index)}<Badge>{label}</Badge>{/each}
              <span class="muted small">{issue.reference}</span>
            </label>
          {:else}
            <p class="muted">{t("forge-no-issues")}</p>
          {/each}
        </div>
        {#if is_truncated}<p class="muted small">{t("forge-more-issues", { count: issues.length })}</p>{/if}
      {/snippet}
    </QueryResult>
    {#if choices.error}
      <div class="row">
        <Button small href={buildHref("/settings", { section: "forges" })}>{t("forge-open-settings")}</Button>
      </div>
    {/if}
  {/if}
</Dialog>

<style>
  .issues {
    max-height: 40vh;
    overflow-y: auto;
  }

  label {
    padding: 6px 8px;
    border-radius: 6px;
    cursor: pointer;
  }

  label:hover,
  label:has(:checked) {
    background: var(--accent-background);
  }

  .title {
    overflow-wrap: anywhere;
  }
</style>
