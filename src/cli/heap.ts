import v8 from 'node:v8';

/**
 * Keeps a busy process near the size of an idle one. A review's objects all die young, yet V8 would grow its young
 * generation to 32 MB or more, and let the old one reach four times what is live. Unlike V8's size limits, these
 * two settings still take effect after start-up, so they hold however the command is launched.
 */
export function keepHeapSmall(): void {
  v8.setFlagsFromString('--semi-space-growth-factor=1');
  v8.setFlagsFromString('--heap-growing-percent=50');
}
