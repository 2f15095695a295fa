import { expect } from 'chai';
import { formatHtml } from '../../../harness/report/html.ts';
import { markup } from '../../../harness/report/html/markup.ts';
import { AWKWARD, failed, failure, interrupted, passed, saying } from './samples.ts';

describe('the HTML report', () => {
  it('leads with the verdict', () => {
    expect(formatHtml(passed)).to.include('<h1>Passed</h1>');
    expect(formatHtml(failed)).to.include('<h1>Failed</h1>');
    expect(formatHtml(interrupted)).to.include('<h1>Interrupted</h1>').and.not.include('Passed');
  });

  it('leaves out sections with nothing to show', () => {
    const page = formatHtml({ ...passed, handlers: {}, neverCalled: [], unexplainedWrites: {} });
    expect([...page.matchAll(/<section id="(.*?)"/g)].map(([, id]) => id)).to.deep.equal([
      'contracts',
      'invariants',
      'outcomes',
    ]);
  });

  it('numbers the steps of a long trace as the trace does', () => {
    const page = formatHtml({ ...failed, failures: [{ ...failure, step: 100 }] });
    expect([...page.matchAll(/<h4>Step (\d+)/g)].map(([, step]) => step)).to.deep.equal(['98', '99', '100']);
  });

  it('has the same tags whatever the text', () => {
    const tags = (text: string): string[] =>
      formatHtml(saying(text))
        .replace(/<\/?mark>/g, '')
        .match(/<[/!]?[\w-]+/g) ?? [];
    expect(tags(AWKWARD)).to.deep.equal(tags('plain'));
  });

  it('is made of templates that escape values, but not each other', () => {
    expect(markup`<p title="${'"'}">${['<', markup`<br>`, 0, false, undefined]}</p>`.source).to.equal(
      '<p title="&quot;">&lt;<br>0</p>',
    );
  });
});
