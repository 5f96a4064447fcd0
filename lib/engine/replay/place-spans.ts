export interface SpanNode {
  key: string;
  /** The key of the parent that it names. */
  parent?: string | undefined;
  start: number;
  end?: number;
}

export interface Placed<Node> {
  node: Node;
  parent: Placed<Node> | undefined;
  depth: number;
  /** Its start, or its parent's if a clock put that later. */
  time: number;
  hasChildren: boolean;
  /** One of its children takes time, as an artifact does not. */
  encloses: boolean;
  /** Why it stands at the top although it names a parent. */
  orphan?: "missing" | "cycle" | undefined;
}

const byKey = (a: SpanNode, b: SpanNode): number => (a.key < b.key ? -1 : Number(a.key > b.key));
const byStart = (a: SpanNode, b: SpanNode): number => a.start - b.start || byKey(a, b);

/**
 * Gives each span once, by time, with every parent before its children. The result does not depend on the order
 * of arrival. A ring of parents is opened at its earliest span. Nothing recurses, so any depth is fine.
 */
export function placeSpans<Node extends SpanNode>(nodes: readonly Node[]): Placed<Node>[] {
  const known = new Map(nodes.map((node) => [node.key, node]));
  const placed = new Map<string, Placed<Node>>();
  const parentOf = ({ parent }: Node): Node | undefined =>
    parent === undefined ? parent : known.get(parent);

  function place(node: Node, inRing = false): void {
    const parent = inRing || node.parent === undefined ? undefined : placed.get(node.parent);
    const orphan = inRing ? "cycle" : node.parent !== undefined && !parent ? "missing" : undefined;
    if (parent) parent.hasChildren = true;
    if (parent && node.end !== node.start) parent.encloses = true;
    const time = Math.max(node.start, parent?.time ?? -Infinity);
    placed.set(node.key, {
      node,
      parent,
      depth: (parent?.depth ?? -1) + 1,
      time,
      hasChildren: false,
      encloses: false,
      orphan,
    });
  }

  for (const node of known.values()) {
    while (!placed.has(node.key)) {
      const climbed = new Set<Node>();
      let above: Node | undefined = node;
      for (; above && !placed.has(above.key) && !climbed.has(above); above = parentOf(above))
        climbed.add(above);
      const path = [...climbed];
      const [earliest] = above && climbed.has(above) ? path.slice(path.indexOf(above)).sort(byStart) : [];
      if (earliest) place(earliest, true);
      else for (const each of path.reverse()) place(each);
    }
  }
  return [...placed.values()].sort((a, b) => a.time - b.time || a.depth - b.depth || byStart(a.node, b.node));
}
