import pLimit from 'p-limit';

/** Runs `load` one call at a time. All who ask during a call share the next, so no answer is older than its question. */
export function coalesced<Result>(load: () => Promise<Result>): () => Promise<Result> {
  const oneAtATime = pLimit(1);
  let next: Promise<Result> | undefined;
  return () =>
    (next ??= oneAtATime(() => {
      next = undefined;
      return load();
    }));
}
