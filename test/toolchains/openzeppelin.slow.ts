import path from 'node:path';
import { expect } from 'chai';
import { assertPassed, replay, run } from '../../harness/index.ts';
import { packageRoot } from '../../harness/package-root.ts';
import { compile } from '../../tools/solidity/compile.ts';
import { cachedFolder } from '../../tools/solidity/folders.ts';
import { step, traceFile } from '../harness/export/traces.ts';
import { folderWith, refusalOf } from '../harness/trace/scratch.ts';
import { loadBuild } from '../support/load.ts';
import { packageSources, RELEASES, timelockBuild } from './support/openzeppelin.ts';

const SEARCH = { suite: 'timelock', seed: 1, sequences: 12, workers: 1 } as const;
const RECORDINGS = ['timelock-1', 'timelock-41'].map((name) =>
  path.join(packageRoot, 'test', 'recordings', `${name}.json`),
);

describe("OpenZeppelin's releases of the timelock", () => {
  for (const release of RELEASES) {
    for (const style of ['plain', 'upgradeable'] as const) {
      it(`passes ${release}, ${style}`, async () => {
        const artifacts = await timelockBuild(release, style);
        const { timelock } = loadBuild({ artifacts });
        expect(timelock.bundled).to.equal(false);
        expect(timelock.functions.some(({ signature }) => signature.startsWith('initialize('))).to.equal(
          style !== 'plain',
        );
        // The error's old name shows that the release was compiled, and not the bundled version.
        expect(timelock.errors.includes('FailedInnerCall')).to.equal(release === '5.0');

        assertPassed(await run({ ...SEARCH, artifacts, out: folderWith() }));
        // The recordings call the escrow too, and a build must name each contract that is tested.
        assertPassed(await replay(RECORDINGS, { artifacts, escrow: loadBuild().escrow.file }));
      });
    }
  }

  it('passes an upgrade from 5.0 to 5.7, across which the error of a failed call is renamed', async () => {
    const builds = {
      artifacts: await timelockBuild('5.0', 'upgradeable'),
      upgradeTo: await timelockBuild('5.7', 'upgradeable'),
    };
    assertPassed(await run({ ...SEARCH, ...builds, out: folderWith() }));

    // The registry takes no ether, and reverts without data.
    const operation = ['registry', '1', '0x', '0x0', '0x0'];
    const execute = (reverts: string): object => ({
      ...step('admin', 'timelock.execute', ...operation),
      value: '1',
      expect: { reverts },
    });
    const schedule = step('admin', 'timelock.schedule', ...operation, '172800');
    const steps = [schedule, { wait: '172800' }, execute('FailedInnerCall'), { upgrade: true }, execute('FailedCall')];
    assertPassed(await replay(traceFile('renamed', { steps }), builds));
  });
});

describe('OpenZeppelin 4', () => {
  const STYLES = ['plain', 'upgradeable'] as const;
  const search = (artifacts: string, options = {}) =>
    run({ ...SEARCH, sequences: 6, artifacts, out: folderWith(), ...options });
  const replacing = (old: string | RegExp, text: string) => (source: string) => {
    expect(source.replace(old, text)).not.to.equal(source);
    return source.replace(old, text);
  };
  /** The fix of 4.3.1. */
  const fixed = replacing(
    /_beforeCall\(predecessor\);/g,
    'require(isOperationReady(id), "TimelockController: operation is not ready"); $&',
  );

  async function expectCve(artifacts: string, seed = 1) {
    const report = await search(artifacts, { seed, sequences: 8 });
    expect(() => assertPassed(report)).to.throw(/TL-G16/);
  }

  for (const style of STYLES) {
    for (const release of ['4.3.1', '4.4', '4.5', '4.6', '4.7', '4.8', '4.9'])
      it(`passes ${release}, ${style}`, async () => assertPassed(await search(await timelockBuild(release, style))));

    for (const release of ['4.0', '4.1', '4.2', '4.3.0']) {
      it(`finds CVE-2021-39167 in ${release}, ${style}`, async () => expectCve(await timelockBuild(release, style)));

      it(`finds nothing else in ${release}, ${style}`, async () =>
        assertPassed(await search(await timelockBuild(release, style, { edit: fixed }))));
    }
  }

  it('finds the CVE on any seed', async () => {
    for (const seed of [2, 3, 4, 5]) await expectCve(await timelockBuild('4.3.0', 'plain'), seed);
  });

  it('knows 4.0 when it is compiled for size through the IR', async () => {
    const settings = { viaIR: true, optimizer: { enabled: true, runs: 1 } };
    assertPassed(await search(await timelockBuild('4.0', 'plain', { edit: fixed, settings })));
  });

  for (const [bug, release, edit, says] of [
    ['logs no salt', '4.9', replacing(/emit CallSalt\(id, salt\);/g, ''), /CallSalt/],
    ['lets proposers cancel', '4.6', replacing('onlyRole(CANCELLER_ROLE)', 'onlyRole(PROPOSER_ROLE)'), /cancel/],
    [
      'opens the proposer role',
      '4.4',
      replacing(/onlyRole\(PROPOSER/g, 'onlyRoleOrOpenRole(PROPOSER'),
      /is missing role/,
    ],
    ['makes its deployer an admin', '4.8', replacing('_ROLE, admin)', '_ROLE, msg.sender)'), /hasRole/],
  ] as const) {
    it(`does not take a ${release} that ${bug} for an older release`, async () => {
      const report = await search(await timelockBuild(release, 'plain', { edit }), { sequences: 40 });
      expect(() => assertPassed(report)).to.throw(says);
    });
  }

  it('refuses 3.4', async () => {
    const overrides = Object.fromEntries(
      Object.entries(packageSources('openzeppelin-3.4', 'old')).map(([file, text]) => [
        file,
        // Just enough for today's compiler.
        text
          .replace(/pragma solidity .*;/, 'pragma solidity ^0.8.0;')
          .replace('return msg.sender;', 'return payable(msg.sender);'),
      ]),
    );
    const file = 'old/access/TimelockController.sol';
    const artifacts = await cachedFolder(await compile([{ name: 'TimelockController', file, overrides }]));
    expect(refusalOf(() => loadBuild({ artifacts }))).to.match(/OpenZeppelin 3\.x timelock, which is not supported/);
  });
});
