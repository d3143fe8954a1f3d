<!-- @component A message from the service with its code spans, followed by its remedy if `withRemedy` is set. -->
<script lang="ts">
  import type { Message } from "@/bindings/shell";
  import { formatMessage, formatRemedy } from "@/lib/i18n";
  import InlineMarkdown from "./InlineMarkdown.svelte";

  let { message, withRemedy }: { message: Message; withRemedy?: boolean } = $props();
</script>

<InlineMarkdown text={[formatMessage(message), withRemedy && formatRemedy(message)].filter(Boolean).join(" ")} />
