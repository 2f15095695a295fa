import path from 'node:path';
import { BUILD_FLAGS, type BuildOptions } from '../build/options.ts';
import { shellWord } from '../printable.ts';
import type { CommonOptions } from './test-run.ts';

/** The shell command that replays a trace with every option that bears on the result. */
export function replayCommand(file: string, options: CommonOptions): string {
  const build = Object.entries(BUILD_FLAGS).flatMap(([option, [declaration]]) => {
    const [flag = ''] = declaration.split(' ');
    const value: unknown = options[option as keyof BuildOptions];
    return typeof value === 'string' ? [flag, value] : value ? [flag] : [];
  });
  const { config } = options;
  const checks = [
    ...(typeof config === 'string' ? ['--config', config] : config === false ? ['--no-config'] : []),
    ...(options.engine === undefined ? [] : ['--engine', options.engine]),
    ...(options.reread ? ['--reread'] : []),
    ...(options.strictWrites ? ['--strict-writes'] : []),
  ];
  const target = file.startsWith('-') ? `.${path.sep}${file}` : file;
  return ['npx', 'lockstep', 'replay', target, ...build, ...checks].map(shellWord).join(' ');
}
