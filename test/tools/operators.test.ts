import fs from 'node:fs';
import { expect } from 'chai';
import { mutationsOf } from '../../tools/mutation/bugs/mechanical/candidates.ts';
import type { Kind } from '../../tools/mutation/bugs/mechanical/operators.ts';
import { applyEdit } from '../../tools/solidity/edits.ts';

const BODY = 'guarded { if (a < b) total += a; emit Seen(a, b); }';
const SOURCE = fs.readFileSync(new URL('Sample.sol', import.meta.url), 'utf8').trimEnd();

/** What each change of one kind makes of `BODY`. */
async function bodies(kind: Kind): Promise<string[]> {
  const bugs = (await mutationsOf('escrow', 'Sample.sol', SOURCE)).filter((bug) => bug.kind === kind);
  return bugs.map(({ edits }) =>
    edits.reduce(applyEdit, SOURCE).slice(SOURCE.indexOf(BODY), -1).replace(/\s+/g, ' ').trim(),
  );
}

describe('mutation operators', () => {
  const expected: [Kind, [string, string][]][] = [
    [
      'delete',
      [
        ['guarded ', ''],
        ['if (a < b) total += a; ', ''],
        ['total += a;', '{}'],
        ['emit Seen(a, b); ', ''],
      ],
    ],
    ['negate', [['a < b', '!(a < b)']]],
    ['shift', [['a < b', 'a <= b']]],
    [
      'operator',
      [
        ['+=', '-='],
        ['+=', '='],
      ],
    ],
    [
      'swap',
      [
        ['a < b', 'b < a'],
        ['(a, b)', '(b, a)'],
      ],
    ],
    ['reorder', [['if (a < b) total += a; emit Seen(a, b);', 'emit Seen(a, b); if (a < b) total += a;']]],
  ];
  for (const [kind, changes] of expected) {
    it(`${kind} makes just the changes that it should`, async () => {
      expect(await bodies(kind)).to.have.members(changes.map(([before, after]) => BODY.replace(before, after)));
    });
  }

  it('variable uses another of the same type', async () => {
    expect(await bodies('variable')).to.include(BODY.replace('+= a', '+= b'));
  });

  it('narrow casts each value that is read down and back', async () => {
    const narrowed = await bodies('narrow');
    expect(narrowed).to.have.length(5);
    for (const body of narrowed) expect(body.replace(/uint256\(uint\d+\((\w)\)\)/, '$1')).to.equal(BODY);
  });

  it('keeps names when unrelated lines move', async () => {
    const names = async (source: string): Promise<string[]> =>
      (await mutationsOf('escrow', 'Sample.sol', source)).map(({ name }) => name);
    expect(await names(`// Une ligne ajoutée.\n${SOURCE}`)).to.deep.equal(await names(SOURCE));
  });
});
