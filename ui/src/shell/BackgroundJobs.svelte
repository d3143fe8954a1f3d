<!-- @component The sidebar's links to jobs that are running, or whose result has not been seen. -->
<script lang="ts">
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import { pendingJobs } from "@/lib/background.svelte";
  import { t } from "@/lib/i18n";

  const STATE_ICONS = { running: LoaderCircle, failed: CircleAlert, finished: CircleCheck };
</script>

{#each pendingJobs as job (job)}
  {const jobState = $derived(job.busy ? "running" : job.error ? "failed" : "finished")}
  {const Icon = $derived(STATE_ICONS[jobState])}
  {const name = $derived(t(`ui-job-${jobState}`, { job: t(job.label) }))}
  <a href={job.href} title={name} aria-label={name}>
    <Icon size={16} class={{ spin: job.busy }} />
    <span class="grow truncate">{t(job.label)}</span>
  </a>
{/each}
