import { PerformanceObserver } from 'node:perf_hooks';
import v8 from 'node:v8';

/**
 * V8 doubles each half of its young generation, from 1 MB to 16 MB or more; this stops it at 8. Left at 1 MB, it is
 * collected so often that a sixth fewer Stages are judged a second.
 */
const LAST_TO_DOUBLE = 4 * 1024 * 1024;

/**
 * Keeps a busy process near the size of an idle one. V8's size limits are fixed at start-up, but how it grows can
 * still be set, so this holds however the command is launched.
 */
export function keepHeapSmall(): void {
  // By default the old generation may reach four times what is live.
  v8.setFlagsFromString('--heap-growing-percent=50');
  // Decided anew after each collection, since V8 shrinks the young generation whenever the process is idle.
  let growing = true;
  new PerformanceObserver(() => {
    const mayGrow = youngBytes() <= LAST_TO_DOUBLE;
    if (mayGrow === growing) return;
    growing = mayGrow;
    v8.setFlagsFromString(`--semi-space-growth-factor=${growing ? 2 : 1}`);
  }).observe({ type: 'gc' });
}

function youngBytes(): number {
  const young = v8.getHeapSpaceStatistics().find(({ space_name: name }) => name === 'new_space');
  return young ? young.space_used_size + young.space_available_size : 0;
}
