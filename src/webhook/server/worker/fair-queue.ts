/** Requesters take turns, and each one's items keep their order. So one who sends much delays only themselves. */
export class FairQueue<Item extends { readonly requester: string }> {
  /** In the order in which the requesters are served. */
  private readonly lines = new Map<string, Set<Item>>();

  add(item: Item): void {
    this.lines.set(item.requester, (this.lines.get(item.requester) ?? new Set<Item>()).add(item));
  }

  /** Says whether the item was there. */
  delete(item: Item): boolean {
    const line = this.lines.get(item.requester);
    const wasThere = line?.delete(item) ?? false;
    if (line?.size === 0) this.lines.delete(item.requester);
    return wasThere;
  }

  peek(): Item | undefined {
    const [line = []] = this.lines.values();
    const [first] = line;
    return first;
  }

  /** Called when a turn ends, not when it starts, so that those who came during it go first too. */
  sendToBack(requester: string): void {
    const line = this.lines.get(requester);
    this.lines.delete(requester);
    if (line) this.lines.set(requester, line);
  }
}
