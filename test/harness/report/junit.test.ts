import { parseXml, XmlElement } from '@rgrove/parse-xml';
import { expect } from 'chai';
import fc from 'fast-check';
import { formatJUnit } from '../../../harness/report/junit.ts';
import type { Report } from '../../../harness/report/report.ts';
import { formatFailure } from '../../../harness/report/text/failure.ts';
import { AWKWARD, failed, failure, HASH, interrupted, passed, saying } from './samples.ts';

const childrenOf = ({ children }: XmlElement): XmlElement[] => children.filter((child) => child instanceof XmlElement);
const within = (element: XmlElement, name: string): XmlElement[] =>
  childrenOf(element).flatMap((child) => (child.name === name ? [child] : within(child, name)));
const parsed = (report: Report): XmlElement => parseXml(formatJUnit(report)).root as XmlElement;

function results(report: Report): Record<string, string> {
  return Object.fromEntries(
    within(parsed(report), 'testcase').map((each) => [each.attributes.name, childrenOf(each)[0]?.name ?? 'passed']),
  );
}

describe('the JUnit report', () => {
  it('has a case for the search and each invariant, and skips those never evaluated', () => {
    expect(results(passed)).to.deep.equal({
      'search, suite escrow': 'passed',
      'ESCR-01: The books balance. Checked when a call ends.': 'passed',
      'ESCR-40: `claim` debits. Checked when `claim` succeeds.': 'passed',
      'ESCR-71: NFTs count. Checked when an NFT arrives.': 'skipped',
    });
  });

  it("fails the search and each broken invariant with the failure's text", () => {
    expect(results(failed)).to.include({
      [`search, suite escrow: ${failure.title}`]: 'failure',
      'ESCR-40: `claim` debits. Checked when `claim` succeeds.': 'failure',
    });
    const text = formatFailure(failure, failed);
    expect(within(parsed(failed), 'failure').map((each) => each.text)).to.deep.equal([text, text]);
  });

  it('says which build it is about', () => {
    const properties = within(parsed(passed), 'property').map(({ attributes }) => [attributes.name, attributes.value]);
    expect(Object.fromEntries(properties)).to.include({
      version: '1.2.3',
      date: passed.date,
      config: 'none',
      'escrow.name': 'EscrowManager',
      'escrow.source': 'src/Escrow.sol',
      'escrow.compiler': '0.8.30+commit.1',
      'escrow.codeHash': HASH,
    });
  });

  it('has a case for each trace, and gives a failure to its own', () => {
    const traces = [
      { file: 'good.json', steps: 1, passed: true },
      { file: failure.trace, steps: 3, passed: false },
    ];
    const cases = Object.entries(results({ ...failed, command: 'replay', search: undefined, traces, invariants: {} }));
    expect(cases).to.deep.equal([
      ['good.json', 'passed'],
      [failure.trace, 'failure'],
    ]);
  });

  it('does not pass a search that a saved failure kept from running', () => {
    const search = { suite: 'all', seed: 1, workers: 1, sequences: 0 } as const;
    const traces = [{ file: failure.trace, steps: 3, passed: false }];
    expect(results({ ...failed, search, traces })).to.include({
      'search, suite all': 'skipped',
      [failure.trace]: 'failure',
    });
  });

  it('reports a shrunk failure', () => {
    expect(results({ ...failed, command: 'shrink', search: undefined })).to.include({
      [`shrink: ${failure.title}`]: 'failure',
    });
  });

  it('makes an interruption an error, for every command', () => {
    for (const report of [interrupted, { ...interrupted, command: 'replay', search: undefined } as const]) {
      expect(parsed(report).attributes).to.include({ errors: '1' });
    }
  });

  it('states totals that match its cases', () => {
    const root = parsed(failed);
    for (const group of [root, ...childrenOf(root)]) {
      const count = (name: string): string => `${within(group, name).length}`;
      expect(group.attributes).to.include({
        tests: count('testcase'),
        failures: count('failure'),
      });
      // Jenkins refuses the attribute on the root.
      expect(group.attributes.skipped).to.equal(group === root ? undefined : count('skipped'));
    }
  });

  it('keeps markup as text, and spells out what XML forbids', () => {
    expect(results({ ...saying(AWKWARD), preconditions: {} })).to.have.property(
      `"'><b id="stray">&amp;</b></script><!-- ]]> \\u{0}\\u{1b}[31m\\u{d800}\\u{ffff}\\u{202e} é😀`,
      'failure',
    );
  });

  it('is well-formed whatever the text', () => {
    const unit = fc
      .oneof(fc.nat(0x7f), fc.nat(0xffff), fc.constantFrom(0xd800, 0xdfff, 0xfffe))
      .map((code) => String.fromCharCode(code));
    fc.assert(
      fc.property(fc.string({ unit }), (text) => void parsed(saying(text))),
      { seed: 1 },
    );
  });
});
