<!-- @component A check's verdict, distinguished by shape as well as colour. -->
<script lang="ts" module>
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import CircleDashed from "@lucide/svelte/icons/circle-dashed";
  import CircleQuestionMark from "@lucide/svelte/icons/circle-question-mark";
  import CircleX from "@lucide/svelte/icons/circle-x";
  import UserRound from "@lucide/svelte/icons/user-round";

  export const VERDICTS = {
    pass: { icon: CircleCheck, tone: "success", label: "live-passes" },
    fail: { icon: CircleX, tone: "danger", label: "live-fails" },
    partial: { icon: CircleQuestionMark, tone: "warning", label: "live-partly" },
    unrun: { icon: CircleDashed, tone: "neutral", label: "live-not-run" },
    open: { icon: UserRound, tone: "neutral", label: "live-no-command" },
  } as const;
</script>

<script lang="ts">
  import { t } from "@/lib/i18n";

  let { verdict }: { verdict: keyof typeof VERDICTS } = $props();
  const { icon: Icon, tone, label } = $derived(VERDICTS[verdict]);
</script>

<span class="tone-text tone-{tone}" role="img" aria-label={t(label)} title={t(label)}><Icon size={17} /></span>

<style>
  span {
    display: inline-flex;
  }
</style>
