import { printable } from './wording.ts';

export type Segment = string | number;

/** Where a value lies in an object. Each step only points at its parent, so walking costs next to nothing. */
export class Path {
  static readonly root = new Path(undefined, '', false);
  static readonly spec = Path.root.child('spec');
  static readonly status = Path.root.child('status');

  private constructor(
    readonly parent: Path | undefined,
    readonly segment: Segment,
    private readonly isMapKey: boolean,
  ) {}

  /** A field that the schema names. */
  child(name: string): Path {
    return new Path(this, name, false);
  }

  index(position: number): Path {
    return new Path(this, position, false);
  }

  /** An entry that the user named, such as a label. */
  key(name: string): Path {
    return new Path(this, name, true);
  }

  /** What lies below this, where a number is an index and any other step a field. */
  along(steps: readonly PropertyKey[]): Path {
    return steps.reduce<Path>(
      (path, step) => (typeof step === 'number' ? path.index(step) : path.child(String(step))),
      this,
    );
  }

  segments(): Segment[] {
    return this.parent ? [...this.parent.segments(), this.segment] : [];
  }

  valueIn(root: unknown): unknown {
    if (!this.parent) return root;
    const holder = this.parent.valueIn(root);
    const isPresent = typeof holder === 'object' && holder !== null && Object.hasOwn(holder, this.segment);
    return isPresent ? Reflect.get(holder, this.segment) : undefined;
  }

  /** The top-level field that this lies in. */
  top(): Segment {
    return this.parent?.parent ? this.parent.top() : this.segment;
  }

  /** As a JSON Pointer, which unlike `toString` is exact. */
  pointer(): string {
    if (!this.parent) return '';
    return `${this.parent.pointer()}/${String(this.segment).replaceAll('~', '~0').replaceAll('/', '~1')}`;
  }

  /** As Kubernetes prints it: `spec.steps[0].patch`, `spec.selector.matchLabels[app]`. */
  toString(): string {
    if (!this.parent) return '';
    const before = this.parent.toString();
    const step = printable(String(this.segment));
    if (this.isMapKey || typeof this.segment === 'number') return `${before}[${step}]`;
    return before === '' ? step : `${before}.${step}`;
  }
}
