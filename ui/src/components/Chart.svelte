<!-- @component An SVG chart from the service, scaled to the container and styled with the theme. -->
<script lang="ts">
  let { svg, label }: { svg: string; label: string } = $props();

  function insertSvg(container: HTMLElement) {
    container.replaceChildren(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
  }
</script>

<div role="img" aria-label={label} {@attach insertSvg}></div>

<style>
  div :global(svg) {
    display: block;
    width: 100%;
    /* The labels scale with the chart. */
    max-width: 920px;
    height: auto;
    margin: 0 auto;
  }

  div :global(text) {
    fill: var(--text-muted);
    font-family: var(--sans);
  }
</style>
