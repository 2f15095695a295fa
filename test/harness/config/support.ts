import fs from 'node:fs';
import path from 'node:path';
import { addMember, insertAfter, insertBefore, replace } from '../../../tools/solidity/edits.ts';
import { scratchFolder } from '../../support/scratch.ts';

/** A config file whose text starts on line 2, after the import. */
export function configFile(text, folder = scratchFolder()) {
  const file = path.join(folder, 'lockstep.config.ts');
  const names = 'accounts, DAYS, defineConfig, defineContract, escrow, invariant, Mapping, timelock';
  fs.writeFileSync(file, `import { ${names} } from 'lockstep';\n${text}\n`);
  return file;
}

export const configWith = (body) => configFile(`export default defineConfig({ ${body} });`);

/** A timelock that differs on purpose in five ways. */
export const DIFFERENT = [
  addMember('error DelayTooLong(uint256 asked); event CancelledBy(address indexed account);'),
  insertBefore('emit MinDelayChange($._minDelay, newDelay);', 'if (newDelay > 30 days) revert DelayTooLong(newDelay);'),
  insertAfter('emit Cancelled(id);', 'emit CancelledBy(msg.sender);'),
  replace(/emit CallSalt\(id, salt\);/g, ''),
  replace('event MinDelayChange(uint256 oldDuration', 'event MinDelayChange(uint256 indexed oldDuration'),
  addMember('function version() external pure returns (string memory) { return "one"; }'),
];
