import { parseXml, type XmlElement } from '@rgrove/parse-xml';
import { expect } from 'chai';
import { formatCobertura, formatHtml, formatJUnit, formatLcov, formatReport } from '../../../harness/index.ts';
import { percent } from '../../../harness/report/source-wording.ts';
import { AWKWARD, failed, measured, passed, saying } from './samples.ts';

function elementsNamed(name: string, element: XmlElement): XmlElement[] {
  const children = element.children.filter((child): child is XmlElement => child.type === 'element');
  return [...(element.name === name ? [element] : []), ...children.flatMap((child) => elementsNamed(name, child))];
}

describe('the places of a failure', () => {
  it('follow its differences in the text', () => {
    expect(formatReport(failed)).to.include(`
  Where:
    Written at src/Escrow.sol:12, in Escrow._payOut
      | escrow.amount = amount;
      from src/Escrow.sol:7, in Escrow.claim
    The model writes at model/escrow/rules.ts:30, in payOut
      | escrows.set(id, left);
`);
  });

  it('are in JUnit and on the page', () => {
    for (const text of [formatJUnit(failed), formatHtml(failed)])
      expect(text).to.include('src/Escrow.sol:12').and.include('model/escrow/rules.ts:30');
  });
});

describe('the coverage in a report', () => {
  it('is one line of the summary, and a gap for each branch that went one way', () => {
    expect(formatReport(measured))
      .to.include('Coverage: 50% of lines (2 of 4), 25% of branches (1 of 4). Never reached: src/Escrow.sol:5-6\n')
      .and.include('Of the lines not reached, 1 ran in calls that were not compared')
      .and.include('Branches that went only one way (1): src/Escrow.sol:3 never true');
  });

  it('is offered after a pass without it', () => {
    expect([passed, failed, measured].map((report) => formatReport(report).includes('--coverage'))).to.deep.equal([
      true,
      false,
      false,
    ]);
  });

  it('is never rounded up to 100%', () => expect(percent({ reached: 9999, total: 10_000 })).to.equal('99.9%'));

  it('is written as LCOV, without dependencies', () => {
    expect(formatLcov(measured).split('\n').join(' ')).to.equal(
      'TN: SF:src/Escrow.sol FN:2,Escrow.claim FN:5,Escrow.claim.1 FNDA:1200,Escrow.claim FNDA:0,Escrow.claim.1 FNF:2 FNH:1 ' +
        'BRDA:3,0,0,0 BRDA:3,0,1,1200 BRDA:6,1,0,- BRDA:6,1,1,- BRF:4 BRH:1 DA:2,1200 DA:3,1200 DA:5,0 DA:6,0 LF:4 LH:2 end_of_record ',
    );
    expect(formatLcov(passed)).to.equal('');
    expect(formatLcov(saying('a\nSF:b')).match(/^SF:/gm)).to.have.length(1);
  });

  it('is written as Cobertura', () => {
    const root = parseXml(formatCobertura(measured)).root as XmlElement;
    expect(root.attributes).to.include({ 'line-rate': '0.5', 'branch-rate': '0.25', 'lines-valid': '4' });
    expect(elementsNamed('class', root).map(({ attributes }) => attributes.filename)).to.deep.equal(['src/Escrow.sol']);
    expect({ ...elementsNamed('line', root)[1]?.attributes }).to.deep.equal({
      number: '3',
      hits: '1200',
      branch: 'true',
      'condition-coverage': '50% (1/2)',
    });
    expect(elementsNamed('class', parseXml(formatCobertura(saying(AWKWARD))).root as XmlElement)).to.have.length(1);
    expect(elementsNamed('class', parseXml(formatCobertura(passed)).root as XmlElement)).to.have.length(0);
  });
});
