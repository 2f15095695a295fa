/** Which function may call which, going by their names. It restores the calls that an optimizer has inlined. */
import type { Definition } from '../source/outline.ts';
import type { Program } from '../source/program.ts';
import type { SourceFile } from '../source/source-file.ts';

export interface Callee {
  readonly file: SourceFile;
  readonly definition: Definition;
}

/** How many functions in a row may have left no instruction behind. */
const MAX_UNSEEN = 3;

export class CallGraph {
  private readonly all: readonly Callee[];
  private readonly routes = new Map<Definition, Map<Definition, readonly Callee[]>>();

  constructor({ files }: Program) {
    this.all = files
      .toSorted((a, b) => Number(a.isDependency) - Number(b.isDependency))
      .flatMap((file) => file.outline.definitions.map((definition) => ({ file, definition })));
  }

  /** The project's own come first, since they override those of its dependencies. */
  named(name: string): Callee[] {
    return this.all.filter(({ definition }) => definition.name === name);
  }

  /** The shortest chain of calls from one function, which is left out, to another. */
  route(from: Definition, to: Definition): readonly Callee[] | undefined {
    if (!this.routes.has(from)) this.routes.set(from, this.routesFrom(from));
    return this.routes.get(from)?.get(to);
  }

  private routesFrom(from: Definition): Map<Definition, readonly Callee[]> {
    const routes = new Map<Definition, readonly Callee[]>([[from, []]]);
    for (const [caller, route] of routes) {
      if (route.length > MAX_UNSEEN) break;
      for (const callee of caller.calls.flatMap(({ name }) => this.named(name)))
        if (!routes.has(callee.definition)) routes.set(callee.definition, [...route, callee]);
    }
    return routes;
  }
}
