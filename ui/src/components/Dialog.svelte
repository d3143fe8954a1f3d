<!-- @component A modal dialog, open while it is mounted. With `submit` it is a form that closes on success. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { t } from "@/lib/i18n";
  import { Job } from "@/lib/job.svelte";
  import Button from "./Button.svelte";
  import ErrorNotice from "./ErrorNotice.svelte";

  type Props = {
    title: string;
    wide?: boolean;
    /** `action` receives the id of a job that is cancelled when the dialog closes. */
    submit?: { label: string; danger?: boolean; disabled?: boolean; action: (jobId: string) => unknown };
    onclose: () => void;
    children: Snippet;
  };
  let { title, wide, submit, onclose, children }: Props = $props();
  const headingId = $props.id();
  const job = new Job();
  let dialog: HTMLDialogElement;

  $effect(() => dialog.showModal());

  async function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    if (!submit || job.busy) return;
    await job.run(async (id) => submit.action(id));
    if (!job.error) dialog?.close();
  }

  function handleClose() {
    void job.cancel();
    onclose();
  }
</script>

<dialog bind:this={dialog} class={{ wide }} aria-labelledby={headingId} onclose={handleClose}>
  <form class="stack" {onsubmit}>
    <h2 id={headingId}>{title}</h2>
    {@render children()}
    <ErrorNotice error={job.error} />
    <footer class="row">
      <Button onclick={() => dialog.close()}>{submit ? t("ui-cancel") : t("ui-close")}</Button>
      {#if submit}
        <Button submit kind={submit.danger ? "danger" : "primary"} disabled={submit.disabled} busy={job.busy}>
          {submit.label}
        </Button>
      {/if}
    </footer>
  </form>
</dialog>

<style>
  dialog {
    width: 520px;
    padding: 22px 22px 0;
    /* Keeps a focused field from scrolling behind the footer. */
    scroll-padding-bottom: 72px;
  }

  .wide {
    width: 820px;
  }

  h2 {
    font-size: 18px;
  }

  /* The buttons stay visible while a long form scrolls. */
  footer {
    position: sticky;
    bottom: 0;
    justify-content: flex-end;
    margin: -8px -22px 0;
    padding: 10px 22px 20px;
    background: var(--surface);
  }
</style>
