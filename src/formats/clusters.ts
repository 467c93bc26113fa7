/** The connected components of a graph given by its links, in order of first appearance. */
export function connectedComponents<T>(links: Iterable<readonly [T, T]>): T[][] {
  const components = new Map<T, T[]>();
  const componentOf = (item: T): T[] =>
    components.get(item) ?? components.set(item, [item]).get(item)!;
  for (const [from, to] of links) {
    const [a, b] = [componentOf(from), componentOf(to)];
    if (a === b) continue;
    const [larger, smaller] = a.length >= b.length ? [a, b] : [b, a];
    for (const item of smaller) {
      larger.push(item);
      components.set(item, larger);
    }
  }
  return [...new Set(components.values())];
}
