// Plain objects and lists that come from users, and so may hold any key or item.

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}

/** For an object that is still being built, and several times faster than `Object.fromEntries`. It skips `undefined`. */
export function setField(object: Record<string, unknown>, name: string, value: unknown): void {
  if (value === undefined) return;
  if (name !== '__proto__') object[name] = value;
  else Object.defineProperty(object, name, { value, enumerable: true, writable: true, configurable: true });
}
