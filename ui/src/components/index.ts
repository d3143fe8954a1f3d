// Shared components.

export { default as AgentLimitations } from "./AgentLimitations.svelte";
export { default as Badge } from "./Badge.svelte";
export { default as Button } from "./Button.svelte";
export { default as Card } from "./Card.svelte";
export { default as Chart } from "./Chart.svelte";
export { default as CodeBlock } from "./CodeBlock.svelte";
export { default as CopyButton } from "./CopyButton.svelte";
export { default as Dialog } from "./Dialog.svelte";
export { default as DirectoryField } from "./DirectoryField.svelte";
export { default as Disclosure } from "./Disclosure.svelte";
export { default as EmptyState } from "./EmptyState.svelte";
export { default as ErrorNotice } from "./ErrorNotice.svelte";
export { default as Field } from "./Field.svelte";
export { default as InlineMarkdown } from "./InlineMarkdown.svelte";
export { default as LazyComponent } from "./LazyComponent.svelte";
export { default as Menu } from "./Menu.svelte";
export { default as Meter } from "./Meter.svelte";
export { default as Notice } from "./Notice.svelte";
export { default as Page } from "./Page.svelte";
export { default as PaginatedList } from "./PaginatedList.svelte";
export { default as Progress } from "./Progress.svelte";
export { default as QueryResult } from "./QueryResult.svelte";
export { default as Stat } from "./Stat.svelte";
export { default as Tabs } from "./Tabs.svelte";
export { default as TermHints } from "./TermHints.svelte";
export { default as Toggle } from "./Toggle.svelte";
