/**
 * The Stages that a cluster holds after each of these is applied in turn: a later one replaces an earlier one of the
 * same name. One with no name replaces none.
 */
export function overlay<Named extends { readonly name: string | undefined }>(
  stages: Iterable<Named>,
  onReplace?: (earlier: Named, later: Named) => void,
): Named[] {
  const byName = new Map<string | Named, Named>();
  for (const stage of stages) {
    const key = stage.name || stage;
    const earlier = byName.get(key);
    if (earlier) onReplace?.(earlier, stage);
    byName.set(key, stage);
  }
  return [...byName.values()];
}
