import { at, GistreeError } from '@gistree/core';
import { type Item, type Member, quoted } from './draft.ts';

interface Node extends Omit<Member, 'parent'> {
  index: number;
  parents: Set<Node>;
}

export const keyOf = (name: string): string => name.normalize('NFC').toLowerCase().replace(/\s+/g, ' ').trim();

/** Collects statements of who is under whom, which may repeat and contradict each other, and makes a forest of them. */
export class Graph {
  private readonly nodes = new Map<string, Node>();

  has(key: string): boolean {
    return this.nodes.has(key);
  }

  add(key: string, item: Item & Pick<Member, 'rank'>): void {
    const node = this.nodes.get(key);
    if (!node) this.nodes.set(key, { ...item, index: this.nodes.size, parents: new Set() });
    else Object.assign(node, { caption: node.caption ?? item.caption, rank: node.rank ?? item.rank });
  }

  link(child: string, parent: string): void {
    const above = this.nodes.get(parent);
    if (above) this.nodes.get(child)?.parents.add(above);
  }

  /** An entity with several parents stays under the first, with a warning. A cycle is an error. */
  resolve(warnings: string[]): Member[] {
    this.refuseCycles();
    return [...this.nodes.values()].map(({ index: _, parents, ...member }) => {
      const [parent, ...others] = parents;
      if (parent && others.length) {
        const names = [...parents].slice(0, 5).map(({ name }) => quoted(name));
        warnings.push(
          `${quoted(member.name)} has more than one parent (${names.join(', ')}); it is kept under ${names[0]}.`,
        );
      }
      return { ...member, parent: parent?.index ?? null };
    });
  }

  /** Depth first with a stack of its own, because a chain can be thousands long. */
  private refuseCycles(): void {
    const state = new Map<Node, 'open' | 'done'>();
    for (const start of this.nodes.values()) {
      const path = state.has(start) ? [] : [{ node: start, parents: start.parents.values() }];
      while (path.length) {
        const { node, parents } = at(path, path.length - 1);
        const parent: Node | undefined = parents.next().value;
        state.set(node, parent ? 'open' : 'done');
        if (!parent) path.pop();
        else if (!state.has(parent)) path.push({ node: parent, parents: parent.parents.values() });
        else if (state.get(parent) === 'open') {
          const members = path
            .slice(path.findIndex((step) => step.node === parent))
            .map((step) => quoted(step.node.name));
          const cycle = [...members, members[0]].join(' → ');
          throw new GistreeError(
            'malformed',
            `The hierarchy has a cycle, in which each is under the next: ${cycle}. Remove one of these links.`,
          );
        }
      }
    }
  }
}
