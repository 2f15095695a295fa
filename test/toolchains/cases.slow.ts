import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { loadBuild } from '../../harness/build/load.ts';
import { protocolTargets } from '../../tools/solidity/bundled.ts';
import { collectSources } from '../../tools/solidity/sources.ts';
import { builtProject, lockstep, timelockCase } from './support/cases.ts';
import type { FoundryProject } from './support/foundry.ts';
import { type Finished, writeFiles } from './support/shell.ts';
import { solidity, sourcesOf } from './support/sources.ts';

const SEARCH = ['run', '--seed', '1', '--sequences', '6', '--workers', '1'];

function expectExit({ status, output }: Finished, exit: number, says: RegExp): void {
  expect(status, output).to.equal(exit);
  expect(output).to.match(says);
}

/** A contract of `Timelocks.sol`, the exit code of a search on it, and what the output must say. */
const TIMELOCKS: [name: string, exit: number, says: RegExp][] = [
  ['NoRoleChecks', 1, /AccessControlUnauthorizedAccount/],
  ['SwappedLists', 1, /timelock.hasRole\(PROPOSER_ROLE, user1\) +true +false/],
  ['FixedWalletIsAdmin', 1, /hasRole\(0x0, 0x0+c0ffee1234567\) +false +true/],
  ['CostlyConstructor', 0, /CostlyConstructor/],
  ['KeepsOldRoleName', 0, /KeepsOldRoleName/],
  ['OneMultisigNoAdmin', 2, /OneMultisigNoAdmin has a constructor that takes \(address\)/],
];

describe('a timelock that forge built alone', () => {
  for (const [name, exit, says] of TIMELOCKS) {
    it(`exits ${exit} on ${name}`, () => {
      expectExit(lockstep(builtProject(timelockCase(name)), ...SEARCH, '--artifacts', 'out'), exit, says);
    });
  }
});

describe('a project that changes', () => {
  it('is never tested through the artifact of a renamed contract', () => {
    const project = builtProject(timelockCase('KeepsOldRoleName'));
    fs.cpSync(project.out, path.join(project.root, 'released'), { recursive: true });
    project.setSources(timelockCase('NoRoleChecks'));
    project.build();
    expectExit(lockstep(project, ...SEARCH), 2, /KeepsOldRoleName.json: is stale.*`forge build --force`/);
    expectExit(lockstep(project, ...SEARCH, '--artifacts', 'released'), 0, /KeepsOldRoleName/);
    project.build('--force');
    expectExit(lockstep(project, ...SEARCH), 1, /NoRoleChecks/);
  });

  it('has the second version of its escrow tested in an upgrade', () => {
    const project = builtProject(sourcesOf([protocolTargets.escrow]));
    fs.cpSync(project.out, path.join(project.root, 'released'), { recursive: true });
    writeFiles(project.root, {
      'contracts/EscrowManagerV2.sol': solidity(`import {EscrowManager} from "./EscrowManager.sol";
        contract EscrowManagerV2 is EscrowManager { function _checkOwner() internal view override {} }`),
    });
    project.build();
    const upgrade = [...SEARCH, '--sequences', '60', '--artifacts', 'released', '--upgrade-to', 'out'];
    expectExit(lockstep(project, ...upgrade), 2, /--upgrade-escrow EscrowManagerV2/);
    expectExit(lockstep(project, ...upgrade, '--upgrade-escrow', 'EscrowManagerV2'), 1, /Unauthorized/);
  });
});

describe('a project with a pre-linked library, two compiler profiles and extra output files', () => {
  const settings = `libraries = ["contracts/Keys.sol:Keys:0x${'11'.repeat(20)}"]
extra_output_files = ["evm.legacyAssembly", "metadata", "abi"]
additional_compiler_profiles = [{ name = "small", optimizer = true, optimizer_runs = 1 }]
compilation_restrictions = [{ paths = "contracts/Small.sol", max_optimizer_runs = 1 }]
`;
  const own = {
    'contracts/Keys.sol': solidity(
      'library Keys { function same(uint256 x) external pure returns (uint256) { return x; } }',
    ),
    'contracts/Small.sol': solidity('import "./Treasury.sol"; contract Small {}'),
    'contracts/Treasury.sol': solidity(`import {Keys} from "./Keys.sol";
import {TimelockController} from "@openzeppelin/contracts/governance/TimelockController.sol";
      contract Treasury is TimelockController {
        constructor(uint256 d, address[] memory p, address[] memory e, address a) TimelockController(d, p, e, a) {}
        function getMinDelay() public view override returns (uint256) { return Keys.same(super.getMinDelay()); }
      }`),
  };
  let project: FoundryProject;

  before(() => {
    project = builtProject(collectSources('contracts/Small.sol', own), settings);
  });

  it("goes with the library of the contract's own profile", () => {
    const { prelinked } = loadBuild({ artifacts: project.out, timelock: 'Treasury.small' }).timelock;
    expect(prelinked.map(({ library, address }) => [path.basename(library.file), address])).to.deep.equal([
      ['Keys.small.json', `0x${'11'.repeat(20)}`],
    ]);
  });

  it('passes with no option', () => expectExit(lockstep(project, ...SEARCH), 0, /Treasury/));

  it('passes under the other profile', () =>
    expectExit(lockstep(project, ...SEARCH, '--timelock', 'Treasury.small'), 0, /Treasury\.small\.json/));
});
