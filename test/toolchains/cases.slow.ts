import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { assertPassed, run } from '../../harness/index.ts';
import { packageRoot } from '../../harness/package-root.ts';
import { protocolTargets } from '../../tools/solidity/bundled.ts';
import { addMember, type Edit, insertBefore, replace } from '../../tools/solidity/edits.ts';
import { collectSources } from '../../tools/solidity/sources.ts';
import { folderWith } from '../harness/trace/scratch.ts';
import { loadBuild } from '../support/load.ts';
import { builtProject, lockstep, timelockCase } from './support/cases.ts';
import type { FoundryProject } from './support/foundry.ts';
import { releaseSources } from './support/openzeppelin.ts';
import { type Finished, writeFiles } from './support/shell.ts';
import { protocolSources, solidity, sourcesOf } from './support/sources.ts';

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
  ['AnyoneRushes', 1, /FAILED timelock.rush: TL-CALLS/],
  ['AnyoneUpgrades', 1, /FAILED timelock.upgradeToAndCall: TL-CODE[^]*the code of timelock/],
  ['CostlyConstructor', 0, /CostlyConstructor/],
  ['KeepsOldRoleName', 0, /KeepsOldRoleName/],
];

describe('a timelock that forge built alone', () => {
  for (const [name, exit, says] of TIMELOCKS) {
    it(`exits ${exit} on ${name}`, () => {
      expectExit(lockstep(builtProject(timelockCase(name)), ...SEARCH, '--artifacts', 'out'), exit, says);
    });
  }
});

/** Searches, and expects a pass in which the timelock did all its kinds of work. */
async function expectCovered({ out }: FoundryProject, timelock: string): Promise<void> {
  const report = await run({
    artifacts: out,
    timelock,
    suite: 'timelock',
    seed: 1,
    sequences: 6,
    workers: 1,
    out: folderWith(),
  });
  assertPassed(report);
  for (const name of ['execute', 'cancel', 'grantRole', 'revokeRole'])
    expect(report.outcomes[`timelock.${name}`]?.success, name).to.be.above(0);
}

const LOGS_THE_CANCELLER = `abi: ['event CancelledBy(address indexed account)'],
        rules: { cancel(tx, id) { tx.super.cancel(id); tx.emit('CancelledBy', tx.sender); } }`;

function withConfig(project: FoundryProject, config: string): FoundryProject {
  const entry = JSON.stringify(path.join(packageRoot, 'dist', 'model', 'index.js'));
  writeFiles(project.root, { 'lockstep.config.ts': `import { timelock } from ${entry};\nexport default ${config};\n` });
  return project;
}

describe('a timelock with a constructor of its own', () => {
  for (const name of ['OneMultisigNoAdmin', 'NoArguments'])
    it(`passes ${name}, with successful executions`, () => expectCovered(builtProject(timelockCase(name)), name));
});

describe('a timelock that differs on purpose', () => {
  const DIFFERENCES = [
    {
      name: 'DelayCeiling',
      says: /DelayTooLong/,
      accept: "{ call: 'timelock.updateDelay', error: 'DelayTooLong', reason: 'A ceiling' }",
      model: `abi: ['error DelayTooLong(uint256 asked)'],
        rules: { updateDelay(tx, delay) { if (delay > 2_592_000n) tx.revert('DelayTooLong', delay); tx.super.updateDelay(delay); } }`,
    },
    {
      name: 'LogsTheCanceller',
      says: /CancelledBy/,
      accept: "{ call: 'timelock.cancel', event: 'CancelledBy', reason: 'For the indexer' }",
      model: LOGS_THE_CANCELLER,
    },
  ];
  for (const { name, says, accept, model } of DIFFERENCES) {
    it(`fails ${name} until a config models or accepts it`, () => {
      const project = builtProject(timelockCase(name));
      expectExit(lockstep(project, ...SEARCH), 1, says);
      expectExit(lockstep(withConfig(project, `{ accept: [${accept}] }`), ...SEARCH), 0, says);
      expectExit(
        lockstep(withConfig(project, `{ timelock: { model: timelock.extend({ ${model} }) } }`), ...SEARCH),
        0,
        new RegExp(name),
      );
    });
  }
});

describe('timelocks on OpenZeppelin 4, as protocols write them', () => {
  let project: FoundryProject;

  before(() => {
    const file = 'contracts/Protocols.sol';
    const source = fs.readFileSync(path.join(packageRoot, 'test', 'toolchains', 'Protocols.sol'), 'utf8');
    project = builtProject(collectSources(file, { ...releaseSources('4.8'), [file]: source }));
  });

  for (const name of ['NoAdmin', 'Council', 'OwnInitializer', 'Uups'])
    it(`passes ${name}`, () => expectCovered(project, name));

  it('finds a bug behind a constructor of its own', () =>
    expectExit(lockstep(project, ...SEARCH, '--timelock', 'CouncilWithoutDelay'), 1, /insufficient delay/));

  it('asks for a config where the constructor calls another contract, and passes with it and an extension', () => {
    const refused = lockstep(withConfig(project, '{}'), ...SEARCH, '--timelock', 'AsksDirectory');
    expectExit(refused, 2, /could not be deployed[^]*helpers:/);
    const config = `{
      helpers: { other: { contract: 'Directory', args: ['user2'] } },
      timelock: { contract: 'AsksDirectory', args: ['other'], model: timelock.extend({ ${LOGS_THE_CANCELLER} }) },
    }`;
    expectExit(lockstep(withConfig(project, config), ...SEARCH), 0, /hasRole\(PROPOSER_ROLE, user2\)/);
  });

  it('deploys behind the proxy that a config names, and makes its calls', () => {
    const config = `{ timelock: {
      contract: 'Uups', proxy: 'erc1967', constructorArgs: [60], args: [3600, ['user1']],
      calls: [{ call: 'timelock.grantRole', args: ['EXECUTOR_ROLE', 'user3'] }],
    } }`;
    expectExit(lockstep(withConfig(project, config), ...SEARCH), 0, /ERC-1967[^]*hasRole\(EXECUTOR_ROLE, user3\)/);
  });
});

describe('an edit to the bundled contracts, built by forge', () => {
  const searched = (variant: Record<string, Edit[]>, sequences = 60): Finished =>
    lockstep(builtProject(protocolSources(variant)), ...SEARCH, '--suite', 'escrow', '--sequences', `${sequences}`);
  const topUp = (reserve: string): Edit =>
    addMember(`function topUp(uint256 id, uint256 amount) external nonReentrant {
      Escrow storage one = _payableEscrow(id, 1);
      require(one.assetType != AssetType.ERC721);
      one.amount += amount;
      ${reserve}
      _collect(one.assetType, one.tokenAddress, one.tokenId, amount, one.depositor);
    }`);

  it('fails a topUp that leaves the reserve alone', () =>
    expectExit(searched({ escrow: [topUp('')] }), 1, /FAILED escrow.topUp[^]*Broken invariants:[^]*ESCR-01/));

  it('passes a topUp that raises the reserve, and says how it was checked', () => {
    const raising = topUp('_storage().reserved[_assetKey(one.assetType, one.tokenAddress, one.tokenId)] += amount;');
    expectExit(searched({ escrow: [raising] }, 20), 0, /Checked by guarantees only \(1\): escrow.topUp\n/);
  });

  it('fails a transient lock that is never cleared', () => {
    const lock = `bool isLocked; assembly { isLocked := tload(0) tstore(0, 1) } if (isLocked) revert Reentrancy();`;
    const edit = insertBefore('bytes32 moduleType = $.moduleTypes[msg.sender];', lock);
    expectExit(searched({ escrow: [edit] }), 1, /reverts Reentrancy\(\)/);
  });

  it('fails a bond whose forcedTransfer anyone may call, even on the protected escrow', () => {
    const open = replace(/(function forcedTransfer\([^)]*\)\s+external)\s+onlyRoles\(FORCE_TRANSFER_ROLE\)/, '$1');
    const unprotected = replace(/_force(?=\(from, to, tokenId, amount\);\s+return true)/, '_transfer');
    expectExit(searched({ bond: [open, unprotected] }), 1, /FAILED bond.forcedTransfer: missing/);
  });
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
