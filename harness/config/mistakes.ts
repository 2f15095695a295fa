/** Tells a mistake in the user's config from a fault of the tool, by whose code was running. */
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { InputError } from '../errors.ts';
import { packageRoot } from '../package-root.ts';

const OURS = ['model', 'harness', 'dist', 'bin'].map((folder) => path.join(packageRoot, folder) + path.sep);
/** A place in a stack, or in the loader's message about a syntax error. */
const PLACE = /(?:\(|at (?:async )?|\n\s*)((?:file:\/\/|\/|[A-Z]:\\)[^\n]+?):(\d+):\d+/g;
/** A config's code is called from within these, so the frames that follow them are not its own. */
const CALLER = /[\\/]harness[\\/](commands|cli|search|shrink)[\\/]/;

function placeIn({ stack = '' }: Error): string | undefined {
  for (const [, where = '', line] of stack.matchAll(PLACE)) {
    const file = where.startsWith('file:') ? fileURLToPath(where) : where;
    const isOurs = OURS.some((folder) => file.startsWith(folder));
    if (isOurs && CALLER.test(file)) break;
    if (!isOurs && !file.includes(`${path.sep}node_modules${path.sep}`))
      return `${path.relative('.', file)}: line ${line}`;
  }
  return undefined;
}

/** A worker's error comes as the cause of another, and only its stack still says of which class it was. */
function mistakeIn(error: unknown, file: string | undefined, isLoading: boolean): InputError | undefined {
  if (typeof error === 'string' && file !== undefined) return new InputError(`${file}: its code threw "${error}"`);
  if (!(error instanceof Error) || error instanceof InputError) return undefined;
  const place = file === undefined ? undefined : placeIn(error);
  const isMistake = isLoading || place !== undefined || /^(Model|Input)Error/.test(error.stack ?? '');
  if (!isMistake) return mistakeIn(error.cause, file, false);
  const [cause = ''] = stripVTControlCharacters(error.message).split('\n');
  return new InputError([place ?? file, cause.trim()].filter(Boolean).join(': '), { cause: error });
}

/** Runs an action, and turns what the config's own code does wrong into an InputError that says where. */
export async function blamingConfig<T>(
  file: string | undefined,
  action: () => Promise<T>,
  isLoading = false,
): Promise<T> {
  try {
    return await action();
  } catch (error) {
    throw mistakeIn(error, file, isLoading) ?? error;
  }
}
