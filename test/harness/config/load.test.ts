import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { InputError, replay } from '../../../harness/index.ts';
import { rejection, scratchFolder, traceFile } from '../../support/scratch.ts';
import { lockstep } from '../cli/lockstep.ts';
import { configFile } from './support.ts';

const trace = () => traceFile([{ from: 'timelock', call: 'timelock.updateDelay', args: ['5'] }]);

function folderIn(parent, name) {
  fs.mkdirSync(path.join(parent, name));
  return path.join(parent, name);
}

function unbuiltProject(config) {
  const root = scratchFolder();
  fs.writeFileSync(path.join(root, 'foundry.toml'), '[profile.default]\n');
  return { root, config: configFile(config, root) };
}

describe('loading a config', () => {
  it('takes the build of its own project, and not the bundled one, from anywhere', async () => {
    const error = await rejection(replay(trace(), { config: unbuiltProject('export default {};').config }));
    expect(error.message).to.include('this project is not built');
  });

  it('finds it from any folder of its project', async () => {
    const { root } = unbuiltProject('export default { artefacts: "out" };');
    const { stderr } = await lockstep(['replay', trace()], { cwd: folderIn(root, 'src') });
    expect(stderr).to.include(`..${path.sep}lockstep.config.ts`).and.include('unknown key "artefacts"');
  });

  it('names the place of a mistake in a folder with brackets and spaces', async () => {
    const config = configFile(
      'export default { timelock: { model: timelock.extend({ rules: { updateDelay: (tx, delay) => delay + 1 } }) } };',
      folderIn(scratchFolder(), 'my (old) [copy]'),
    );
    const error = await rejection(replay(trace(), { config }));
    expect(error).to.be.instanceOf(InputError);
    expect(error.message).to.include(`[copy]${path.sep}lockstep.config.ts: line 2: Cannot mix BigInt`);
  });

  it('lets a rule compare an address with a checksummed one, from a file beside it too', async () => {
    const [folder, address] = [scratchFolder(), '0x5B38Da6a701c568545dCfcB03FcB875f56beddC4'];
    fs.writeFileSync(path.join(folder, 'names.ts'), `export const GUARDIAN = '${address}';`);
    const config = configFile(
      `import { GUARDIAN } from './names.ts';
      const applies = ({ from }) => from === GUARDIAN;
      export default { invariants: [{ id: 'MINE', claim: 'No.', when: 'it calls', applies, holds: () => false }] };`,
      folder,
    );
    const { failures } = await replay(traceFile([{ from: address, call: 'timelock.getMinDelay' }]), { config });
    expect(failures.flatMap(({ broken }) => broken)).to.deep.equal(['MINE']);
  });
});
