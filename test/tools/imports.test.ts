import { expect } from 'chai';
import { ESLint } from 'eslint';
import { packageRoot } from '../../harness/package-root.ts';

const eslint = new ESLint({
  cwd: packageRoot,
  // The files are made up, so they have no types.
  overrideConfig: { languageOptions: { parserOptions: { projectService: false } } },
  ruleFilter: ({ ruleId }) => ruleId === 'no-restricted-imports',
});

async function complaints(filePath: string, imported: string): Promise<string> {
  const results = await eslint.lintText(`import type { Thing } from '${imported}';`, { filePath });
  return results.flatMap(({ messages }) => messages.map(({ message }) => message)).join();
}

describe('the lint rules on imports', () => {
  const refused = [
    ['harness/trace/a.ts', '../../model/names.ts', 'only model/core'],
    ['harness/lockstep/a.ts', '../../model/escrow/rules.ts', 'only model/core'],
    ['harness/observe/a.ts', '../bundle.ts', 'only model/core'],
    ['harness/cli/a.ts', '../index.ts', 'only model/core'],
    ['harness/observe/a.ts', '../lockstep/session.ts', 'one way'],
    ['harness/observe/a.ts', '../report/text.ts', 'one way'],
    ['harness/lockstep/a.ts', '../report/text.ts', 'one way'],
    ['model/core/a.ts', '../names.ts', 'no particular contract'],
    ['model/core/generate/a.ts', '../../escrow/abi.ts', 'no particular contract'],
    ['model/escrow/a.ts', 'fast-check', 'Only generators'],
    ['model/core/a.ts', 'pure-rand/generator/xorshift128plus', 'Only generators'],
    ['model/escrow/a.ts', 'fs', 'is pure'],
    ['model/core/a.ts', '@ethereumjs/evm', 'is pure'],
    ['model/core/generate/a.ts', 'node:fs', 'is pure'],
    ['model/escrow/generators/a.ts', '../../../harness/files.ts', 'is pure'],
  ] as const;
  for (const [file, imported, reason] of refused) {
    it(`refuses ${imported} in ${file}`, async () => {
      expect(await complaints(file, imported)).to.include(reason);
    });
  }

  const allowed = [
    ['harness/trace/a.ts', '../../model/core/system.ts'],
    ['harness/search/worker.ts', '../bundle.ts'],
    ['harness/report/a.ts', '../lockstep/tally.ts'],
    ['harness/lockstep/a.ts', '../observe/fact.ts'],
    ['model/core/generate/a.ts', '../abi.ts'],
    ['model/timelock/generators/a.ts', 'fast-check'],
  ] as const;
  for (const [file, imported] of allowed) {
    it(`allows ${imported} in ${file}`, async () => {
      expect(await complaints(file, imported)).to.equal('');
    });
  }
});
