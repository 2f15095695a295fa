/** Finds a config and runs it. */
import fs from 'node:fs';
import path from 'node:path';
import type { System } from '../../model/core/system.ts';
import { workingFolders } from '../build/project.ts';
import { InputError } from '../errors.ts';
import { MEBIBYTE, readText } from '../files.ts';
import { isObject } from '../trace/fields.ts';
import { type Config, defineConfig } from './config.ts';
import { blamingConfig } from './mistakes.ts';

/** What an entry point joins to the harness. */
export interface Bundle {
  /** The system that a config adds to. */
  readonly system: System;
  /** The exports of `lockstep/model`. */
  readonly model: object;
}

export const CONFIG_NAMES = ['ts', 'mts', 'js', 'mjs'].map((extension) => `lockstep.config.${extension}`);
const MAX_CONFIG_BYTES = 4 * MEBIBYTE;

/** Solidity makes people write addresses with a checksum, and a rule compares them with the model's, which have none. */
const LOWER_CASE_ADDRESSES = {
  visitor: {
    StringLiteral({ node }: { node: { value: string } }): void {
      if (/^0x[\dA-Fa-f]{40}$/.test(node.value)) node.value = node.value.toLowerCase();
    },
  },
};

/** The nearest config. A project's build is found from any of its folders, so its config must be too. */
export function findConfig(): string | undefined {
  const [file, rival] =
    workingFolders()
      .map((folder) =>
        CONFIG_NAMES.map((name) => path.relative('.', path.join(folder, name))).filter((one) => fs.existsSync(one)),
      )
      .find(({ length }) => length > 0) ?? [];
  if (rival !== undefined)
    throw new InputError(`${file} and ${rival} are both here. Delete one, or name one with --config.`);
  return file;
}

export async function loadConfig(file: string, bundle: Bundle): Promise<Config> {
  const source = readText(file, MAX_CONFIG_BYTES);
  const { createJiti } = await import('jiti');
  // The config must get this very copy of Lockstep, whichever is installed beside it, and even if none is.
  const [{ model }, fastCheck] = [bundle, await import('fast-check')];
  const virtualModules = { lockstep: { ...model, defineConfig }, 'lockstep/model': model, 'fast-check': fastCheck };
  const filename = path.resolve(file);
  const jiti = createJiti(filename, {
    virtualModules,
    moduleCache: false,
    interopDefault: false,
    // Other tools share jiti's cache, which takes no account of plugins.
    fsCache: false,
    transformOptions: { babel: { plugins: [LOWER_CASE_ADDRESSES] } },
  });
  const { default: config } = await blamingConfig(
    file,
    async () =>
      (await jiti.evalModule(source, { filename, async: true, forceTranspile: true })) as { default?: unknown },
    true,
  );
  if (isObject(config)) return config;
  throw new InputError(`${file}: has no config; it must end in "export default defineConfig({ … })"`);
}
