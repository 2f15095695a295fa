import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { isBehindBeacon } from '../../harness/deploy/ways.ts';
import { listJsonFiles } from '../../harness/files.ts';
import { assertPassed, exportTrace, run } from '../../harness/index.ts';
import { packageRoot } from '../../harness/package-root.ts';
import { protocolTargets } from '../../tools/solidity/bundled.ts';
import type { Sources } from '../../tools/solidity/sources.ts';
import { folderWith, refusalOf } from '../harness/trace/scratch.ts';
import { relaidTargets } from '../support/contracts/relaid.ts';
import { loadBuild, loadTarget } from '../support/load.ts';
import { FoundryProject } from './support/foundry.ts';
import { buildWithHardhat } from './support/hardhat.ts';
import { solidity, sourcesOf } from './support/sources.ts';

const UNRELATED = 300;
const OWN_ESCROW = 'contracts/EscrowManager.sol:EscrowManager';
const MOCK_ESCROW = 'contracts/mocks/EscrowManager.sol:EscrowManager';
const OWN_TIMELOCK = 'contracts/TimelockController.sol:TimelockController';
const OPENZEPPELINS = '@openzeppelin/contracts/governance/TimelockController.sol';
const RECORDING = path.join(packageRoot, 'test', 'recordings', 'directed.json');

/** A protocol's repository: its contracts link a library, and stand among namesakes and much else. */
function repository(): Sources {
  const linkedEscrow = relaidTargets.filter(({ name }) => name === 'EscrowManager');
  const treasury = solidity(`import {TimelockController} from "${OPENZEPPELINS}";
    contract Treasury is TimelockController {
      constructor(uint256 delay, address[] memory proposers, address[] memory executors, address admin)
        TimelockController(delay, proposers, executors, admin) {}
    }`);
  const unrelated = Array.from({ length: UNRELATED }, (_, i) => [
    `contracts/other/Other${i}.sol`,
    solidity(`contract Other${i} {}`),
  ]);
  return {
    ...sourcesOf([
      ...Object.values(protocolTargets),
      ...linkedEscrow,
      { name: 'TimelockController', file: OPENZEPPELINS },
    ]),
    ...Object.fromEntries(unrelated),
    'contracts/Treasury.sol': treasury,
    'contracts/mocks/EscrowManager.sol': solidity('contract EscrowManager {}'),
    'contracts/mocks/AddressExtensions.sol': solidity('library AddressExtensions { function other() external {} }'),
  };
}

function describeFolder(build: () => string): void {
  let artifacts: string;
  const search = { seed: 1, sequences: 4, workers: 1 } as const;

  before(() => {
    artifacts = build();
    expect(listJsonFiles(artifacts)).to.have.length.above(UNRELATED);
  });

  it("takes the project's own contract over a mock, and lists several of its own", () => {
    expect(loadBuild({ artifacts }, ['escrow']).escrow.source).to.equal('contracts/EscrowManager.sol');
    expect(refusalOf(() => loadBuild({ artifacts })))
      .to.include(`--timelock ${OWN_TIMELOCK}`)
      .and.include('--timelock Treasury')
      .and.not.include(OPENZEPPELINS);
  });

  it('refuses an artifact once a file that it imports has changed, and no other', () => {
    const imported = path.join(artifacts, '..', 'contracts', 'access', 'Administered.sol');
    const text = fs.readFileSync(imported, 'utf8');
    try {
      fs.writeFileSync(imported, `${text}// Edited\n`);
      expect(refusalOf(() => loadBuild({ artifacts }, ['escrow']))).to.match(
        /is stale: contracts\/access\/Administered.sol has changed.*`(forge build|npx hardhat compile)`/,
      );
      expect(loadBuild({ artifacts, timelock: 'Treasury' }, ['timelock']).timelock.name).to.equal('Treasury');
    } finally {
      fs.writeFileSync(imported, text);
    }
  });

  it('passes the chosen contracts, with the right one of two libraries', async () => {
    const options = { artifacts, escrow: OWN_ESCROW, timelock: OWN_TIMELOCK };
    const { escrow } = loadBuild(options);
    expect(escrow.links.map(({ library }) => library.source)).to.deep.equal([
      'test/support/contracts/AddressExtensions.sol',
    ]);
    expect(isBehindBeacon(loadTarget(options).system.member('timelock'))).to.equal(true);

    const report = await run({ ...options, ...search, out: folderWith() });
    assertPassed(report);
    for (const { from } of report.sources) expect(from).to.include(artifacts);
  });

  for (const timelock of [`${OPENZEPPELINS}:TimelockController`, 'Treasury']) {
    it(`passes --timelock ${timelock}`, async () => {
      const options = { artifacts, escrow: OWN_ESCROW, timelock };
      expect(isBehindBeacon(loadTarget(options).system.member('timelock'))).to.equal(false);
      assertPassed(await run({ ...options, ...search, suite: 'timelock', out: folderWith() }));
    });
  }

  it("passes an artifact's file alone, and finds its library", async () => {
    const { file } = loadBuild({ artifacts, escrow: OWN_ESCROW, timelock: OWN_TIMELOCK }).escrow;
    assertPassed(await run({ escrow: file, ...search, suite: 'escrow', out: folderWith() }));
  });

  it('lists what the wrong candidate lacks', () => {
    expect(refusalOf(() => loadBuild({ artifacts, escrow: MOCK_ESCROW }))).to.include('withdraw(uint256,uint256)');
  });
}

describe('a folder that Hardhat built', () => {
  describeFolder(() => buildWithHardhat('hardhat-repository', repository()));
});

describe('a folder that forge built', () => {
  let project: FoundryProject;

  describeFolder(() => {
    project = new FoundryProject('forge-repository');
    project.setSources(repository());
    project.build();
    return project.out;
  });

  it('gives an exported test the chosen contracts, in the project and embedded, linked in both', async () => {
    const options = { artifacts: project.out, escrow: OWN_ESCROW, timelock: 'Treasury' };
    await exportTrace(RECORDING, { ...options, out: project.testFile('chosen') });
    expect(project.verdictOf('chosen')).to.equal('passes test_projectBuild()');

    const empty = new FoundryProject('forge-repository-embedded');
    await exportTrace(RECORDING, { ...options, out: empty.testFile('chosen') });
    expect(empty.verdictOf('chosen')).to.equal('passes test_embeddedBuild()');
  });

  it('does not let an exported test guess between namesakes', async () => {
    await exportTrace(RECORDING, { out: project.testFile('unchosen') });
    expect(project.verdictOf('unchosen')).to.match(/^fails: .*EscrowManager: .*multiple matching.*Name one contract/);
  });
});
