import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { logicFiles } from '../../tools/solidity/edits.ts';
import { buggyEscrow, buggyTimelock, CASES, itLocatesEveryCase } from '../harness/locate/cases.ts';
import { traceFile } from '../support/scratch.ts';
import { builtProject } from './support/cases.ts';
import { buildWithHardhat } from './support/hardhat.ts';
import { installedTarball } from './support/package.ts';
import { execute } from './support/shell.ts';
import { sourcesOf } from './support/sources.ts';

const sources = sourcesOf([buggyEscrow, buggyTimelock]);

describe('the place of a failure', () => {
  const SETTINGS = {
    "forge's defaults": '',
    'the optimizer': 'optimizer = true\n',
    'via IR': 'optimizer = true\nvia_ir = true\n',
  };
  for (const [name, settings] of Object.entries(SETTINGS)) {
    describe(`in a build with ${name}`, () => {
      let root: string;
      itLocatesEveryCase(
        () => ({ artifacts: path.join(({ root } = builtProject(sources, settings)).root, 'out') }),
        (file, line) => fs.readFileSync(path.join(root, file), 'utf8').split('\n')[line - 1],
      );
    });
  }

  describe('in a build by Hardhat', () => {
    // The timelock's bugs are in OpenZeppelin's file, so it is given a copy of its own.
    const base = logicFiles.timelock;
    const own = {
      ...sources,
      'contracts/Base.sol': sources[base]?.replaceAll('from "../', 'from "@openzeppelin/contracts-upgradeable/') ?? '',
      'contracts/TimelockController.sol':
        sources['contracts/TimelockController.sol']?.replace(base, './Base.sol') ?? '',
    };
    let artifacts: string;
    itLocatesEveryCase(
      () => ({ artifacts: (artifacts = buildWithHardhat('hardhat-places', own)), timelock: 'TimelockController' }),
      (file, line) => fs.readFileSync(path.join(artifacts, '..', file), 'utf8').split('\n')[line - 1],
    );
  });

  it("is in the model's TypeScript in the installed package", () => {
    const project = installedTarball();
    const trace = traceFile([...(CASES['an underflow']?.steps ?? [])]);
    const { stdout } = execute(project, ['npx', 'lockstep', 'replay', trace, '--artifacts', builtProject(sources).out]);
    const [, file = '', line] = /The model reverts at (.*):(\d+), in escrowToDrawOn/.exec(stdout) ?? [];
    expect(file, stdout).to.equal('node_modules/lockstep/model/escrow/rules.ts');
    const lines = fs.readFileSync(path.join(project, file), 'utf8').split('\n');
    expect(lines[Number(line) - 1]).to.include('InsufficientBalance');
    expect(stdout).to.match(/Reverted at contracts\/EscrowManager.sol:\d+, in EscrowManager._payOut/);
  });
});
