import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { exportTrace, record } from '../../harness/index.ts';
import { packageRoot } from '../../harness/package-root.ts';
import { insertAfter, replace } from '../../tools/solidity/edits.ts';
import type { Sources } from '../../tools/solidity/sources.ts';
import type { Variant } from '../../tools/solidity/variants.ts';
import { HOSTILE_TEXT, payload, step, traceFile } from '../harness/export/traces.ts';
import { folderWith } from '../harness/trace/scratch.ts';
import { bugTraces } from './support/bug-traces.ts';
import { FoundryProject } from './support/foundry.ts';
import { protocolSources } from './support/sources.ts';

const BUNDLED = path.join(packageRoot, 'dist', 'contracts');
const PASSES = 'passes test_projectBuild()';

describe('an exported test, run by forge', () => {
  let project: FoundryProject;
  let empty: FoundryProject;

  function checkOut(variant: Variant = {}): void {
    project.setSources(protocolSources(variant));
    project.build();
  }

  before(() => {
    project = new FoundryProject('export');
    empty = new FoundryProject('export-empty');
  });

  describe('on the faulty build that it was exported from', () => {
    for (const [name, { variant, steps, message }] of Object.entries(bugTraces)) {
      it(`fails: ${name}`, async () => {
        checkOut(variant);
        await exportTrace(traceFile(name, { steps }), { artifacts: project.out, out: project.testFile(name) });
        expect(project.verdictOf(name))
          .to.match(/^fails: \[the project's build\] /)
          .and.match(message);
      });
    }

    it('fails: upgrade', async () => {
      checkOut({ escrow: [insertAfter('struct EscrowStorage {', 'uint256 addedInFront;')] });
      const steps = [step('module', 'escrow.createEscrow', '5', 'user1', 'erc20', '0'), { upgrade: true }];
      await exportTrace(traceFile('upgrade', { steps }), { upgradeTo: project.out, out: project.testFile('upgrade') });
      expect(project.verdictOf('upgrade')).to.match(/^fails: .* step 2: .* differs/);
    });

    it('fails: scheduledUpgrade', async () => {
      const steps = [
        step('module', 'escrow.createEscrow', '5', 'user1', 'erc20', '0'),
        { upgrade: 'schedule', from: 'admin' },
        { wait: '172800' },
        { upgrade: 'execute', from: 'admin' },
      ];
      const out = project.testFile('scheduledUpgrade');
      await exportTrace(traceFile('scheduledUpgrade', { steps }), { upgradeTo: project.out, out });
      expect(project.verdictOf('scheduledUpgrade')).to.match(/^fails: .* step 4\b.* differs/);
    });
  });

  describe('once the project is fixed', () => {
    before(() => checkOut());

    for (const name of [...Object.keys(bugTraces), 'upgrade', 'scheduledUpgrade']) {
      it(`passes unchanged: ${name}`, () => expect(project.verdictOf(name)).to.equal(PASSES));
    }

    it('passes random sequences', async () => {
      const { traces } = await record({ seed: 1, sequences: 2, out: folderWith() });
      for (const [i, { file }] of traces.entries()) {
        const trace = JSON.parse(fs.readFileSync(file, 'utf8'));
        const start = traceFile(`random${i}`, { ...trace, steps: trace.steps.slice(0, 150) });
        await exportTrace(start, { out: project.testFile(`random${i}`) });
        expect(project.verdictOf(`random${i}`)).to.equal(PASSES);
      }
    });

    it('passes in an uninitialized world, past the logs of a reverted call, and with any text in the trace', async () => {
      // The registry refuses the tokens after their transfer is logged.
      const refused = payload('erc1155.mint', 'registry', '1', '1');
      const steps = [
        { ...step('user1', 'escrow.initialize', 'admin', 'marketplace', 'orderbook'), note: HOSTILE_TEXT },
        step('user1', 'timelock.initialize', '60', ['admin'], ['zero'], 'admin'),
        step(
          'user1',
          'puppet.arm',
          ['erc1155', 'erc20', 'erc1155'],
          [refused, payload('erc20.mint', 'user1', '1'), refused],
          false,
        ),
        step('user1', 'puppet.react'),
      ];
      const setup = { initialize: false, protectEscrow: false, setAssetManager: false };
      await exportTrace(traceFile('9 "odd" näme', { title: HOSTILE_TEXT, setup, steps }), {
        out: project.testFile('odd'),
      });
      expect(project.verdictOf('odd')).to.equal(PASSES);
    });
  });

  describe('with a library whose address was compiled in', () => {
    const sourcesWith = (body: string): Sources => ({
      ...protocolSources({
        escrow: [
          insertAfter(
            'pragma solidity ^0.8.28;',
            `library Keys { function isZero(address a) external pure returns (bool) { ${body} } }`,
          ),
          replace('if (depositor == address(0))', 'if (Keys.isZero(depositor))'),
        ],
      }),
    });

    it("runs the project's library there, or else the embedded one", async () => {
      const linked = new FoundryProject('export-prelinked');
      const setting = `libraries = ["contracts/EscrowManager.sol:Keys:0x${'11'.repeat(20)}"]\n`;
      fs.appendFileSync(path.join(linked.root, 'foundry.toml'), setting);
      linked.setSources(sourcesWith('return a == address(0);'));
      linked.build();
      const file = traceFile('linked', { steps: [step('module', 'escrow.createEscrow', '5', 'user1', 'erc20', '0')] });
      for (const each of [linked, empty])
        await exportTrace(file, { artifacts: linked.out, out: each.testFile('linked') });
      expect(linked.verdictOf('linked')).to.equal(PASSES);
      expect(empty.verdictOf('linked')).to.equal('passes test_embeddedBuild()');
      linked.setSources(sourcesWith('return a != address(0);'));
      expect(linked.verdictOf('linked')).to.match(/^fails: .*step 1, escrow.createEscrow: outcome differs/);
    });
  });

  describe('choosing the code to test', () => {
    const { variant, steps } = bugTraces.getter;

    it("fails on the project's faulty contract, although it embeds a correct one", async () => {
      await exportTrace(traceFile('fromCorrect', { steps }), {
        artifacts: BUNDLED,
        out: project.testFile('fromCorrect'),
      });
      // No `forge build` first: the test must not see the artifacts of the build before.
      project.setSources(protocolSources(variant));
      expect(project.verdictOf('fromCorrect')).to.match(
        /^fails: \[the project's build\] after the last step: .* differs/,
      );
    });

    it('fails if the contract under test was renamed', () => {
      project.setSources(protocolSources({ escrow: [replace('contract EscrowManager', 'contract Renamed')] }));
      expect(project.verdictOf('fromCorrect')).to.match(/^fails: .*this project has no \S*EscrowManager\./);
    });

    it('tests the embedded build in an empty project, and says so', () => {
      // Only what they import: npm's solc runs out of memory on the shared files of all the other builds.
      const copy = (name: string): void => {
        const file = path.join(project.root, 'test', name);
        fs.cpSync(file, path.join(empty.root, 'test', name));
        const [, imported] = /^import "(.*)";/m.exec(fs.readFileSync(file, 'utf8')) ?? [];
        if (imported) copy(path.join(path.dirname(name), imported));
      };
      ['getter.t.sol', 'fromCorrect.t.sol'].forEach(copy);
      expect(empty.verdictOf('getter')).to.match(/^fails: \[the EMBEDDED build.* differs/);
      expect(empty.verdictOf('fromCorrect')).to.equal('passes test_embeddedBuild()');
    });

    it('never passes on the bundled contracts in place of a build that it was not given', async () => {
      fs.writeFileSync(empty.testFile('noBuild'), await exportTrace(traceFile('noBuild', { steps })));
      expect(empty.verdictOf('noBuild')).to.match(/^fails: .*this project has none of the contracts/);
    });
  });
});
