<!-- @component Replaces Lucide's icon component, which recomputes every attribute per instance, with cloned nodes. -->
<script lang="ts" module>
  type Shape = [tag: string, attributes: Record<string, string>];

  const shapeCache = new WeakMap<Shape[], Element[]>();

  function createShape([tag, attributes]: Shape) {
    const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
    return shape;
  }
</script>

<script lang="ts">
  import type { ClassValue } from "svelte/elements";

  type Props = { icon: { node: Shape[] }; size?: number; strokeWidth?: number; class?: ClassValue };
  let { icon, size = 24, strokeWidth = 2, class: extraClass }: Props = $props();

  function appendShapes(svg: SVGElement) {
    const shapes = shapeCache.get(icon.node) ?? icon.node.map(createShape);
    shapeCache.set(icon.node, shapes);
    svg.replaceChildren(...shapes.map((shape) => shape.cloneNode()));
  }
</script>

<svg
  class={["lucide", extraClass]}
  width={size}
  height={size}
  viewBox="0 0 24 24"
  stroke-width={strokeWidth}
  aria-hidden="true"
  {@attach appendShapes}
></svg>
