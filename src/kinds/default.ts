import type { Path } from '../core/path.ts';

export interface DefaultDeclaration {
  /** `<kind>/<name>`, by which a policy file switches it on or off. It never changes. */
  readonly id: string;
  readonly summary: string;
  /** Whether it is injected when the policy file does not mention it. */
  readonly on: boolean;
}

/** A value to write at a path whose parent exists. */
export interface Default {
  readonly declaration: DefaultDeclaration;
  readonly path: Path;
  readonly value: unknown;
}

const declared = new Map<string, DefaultDeclaration>();

/** Declares a default, and returns the function that proposes it for a field. */
export function defineDefault(declaration: DefaultDeclaration): (path: Path, value: unknown) => Default {
  declared.set(declaration.id, declaration);
  return (path, value) => ({ declaration, path, value });
}

/** Complete only once every kind is loaded, so prefer `defaultsCatalogue`, which loads them. */
export function declaredDefaults(): ReadonlyMap<string, DefaultDeclaration> {
  return declared;
}
