<!-- @component Publishes the run's change as a pull request, and shows the state of that pull request. -->
<script lang="ts">
  import ExternalLink from "@lucide/svelte/icons/external-link";
  import GitPullRequest from "@lucide/svelte/icons/git-pull-request";
  import { commands, type DeliveryReport, type PublicationStatus } from "@/bindings/runs";
  import { Badge, Button, Card, ErrorNotice, MessageText, Notice } from "@/components";
  import { t } from "@/lib/i18n";
  import { Job } from "@/lib/job.svelte";
  import { Query } from "@/lib/query.svelte";
  import type { Tone } from "@/lib/tone";

  let { id, isProved }: { id: number; isProved: boolean } = $props();

  const STATUS_TONES: Record<PublicationStatus, Tone> = {
    unpublished: "neutral",
    open: "accent",
    green: "success",
    stuck: "warning",
    merged: "success",
    closed: "neutral",
  };
  const repository = new Query(() => commands.findPublishRepository(id));
  const publication = new Query(() => commands.getPublication(id), { live: true });
  const job = new Job();
  let report = $state.raw<DeliveryReport>();

  async function publishRun() {
    report = undefined;
    await job.run(async () => (report = await commands.publishRun(id)));
    publication.refresh();
  }
</script>

{#if publication.value && (publication.value.pull_request || (repository.value && isProved))}
  {const { status, pull_request: link, is_followed: isFollowed, problem } = $derived(publication.value)}
  <Card title={t("publish-title")}>
    {#snippet actions()}
      {#if isFollowed}<Button onclick={() => commands.stopFollowing(id)}>{t("publish-unfollow")}</Button>{/if}
      {#if link}
        <Button icon={ExternalLink} onclick={() => commands.openPullRequest(id)}>{t("publish-view")}</Button>
      {/if}
      {#if isProved && status !== "merged"}
        <Button icon={GitPullRequest} onclick={publishRun}>{link ? t("publish-update") : t("publish-open")}</Button>
      {/if}
    {/snippet}
    {#if link}
      <p class="row wrap">
        <Badge tone={STATUS_TONES[status]}>{t(`publish-state-${status}`)}</Badge>
        <span class="mono small">{link.url}</span>
      </p>
      {#if status !== "merged" && status !== "closed"}
        <p class="muted">{isFollowed ? t("publish-followed") : t("publish-not-followed")}</p>
      {/if}
    {:else}
      <p class="muted">{t("publish-hint", { repository: repository.value ?? "" })}</p>
    {/if}
    <ErrorNotice error={job.error} />
    {#each problem ? [problem] : report?.status === "published" ? report.warnings : [] as warning, index (index)}
      <Notice tone="warning"><MessageText message={warning} withRemedy /></Notice>
    {/each}
  </Card>
{/if}
