import { nearest } from '../../core/nearest.ts';
import { MAX_CANDIDATES } from '../problem.ts';

/** The variables that one template can see. */
export class Variables {
  private readonly visible = new Set(['$']);
  /** For each open block, the names that it was the first to declare. */
  private readonly blocks: string[][] = [];

  has(name: string): boolean {
    return this.visible.has(name);
  }

  /** The visible variable that `name` is most likely a typo for. */
  nearest(name: string): string | undefined {
    return this.visible.size <= MAX_CANDIDATES ? nearest(name, this.visible) : undefined;
  }

  declare(name: string): void {
    if (this.visible.has(name)) return;
    this.visible.add(name);
    this.blocks.at(-1)?.push(name);
  }

  openBlock(): void {
    this.blocks.push([]);
  }

  closeBlock(): void {
    for (const name of this.blocks.pop() ?? []) this.visible.delete(name);
  }
}
