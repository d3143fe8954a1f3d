<!-- @component A list row that is a link across its full area, with an optional `aside` for buttons. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  let { href, children, aside }: { href: string; children: Snippet; aside?: Snippet } = $props();
</script>

<li class="row">
  <a class="grow" {href}>{@render children()}</a>
  {@render aside?.()}
</li>

<style>
  li {
    position: relative;
  }

  li:hover {
    background: var(--surface-inset);
  }

  a {
    color: inherit;
    text-decoration: none;
  }

  a::after {
    content: "";
    position: absolute;
    inset: 0;
  }

  li :global(button) {
    position: relative;
  }
</style>
