import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { run } from '../../harness/index.ts';
import { formatHtml } from '../../harness/report/html.ts';
import type { Report } from '../../harness/report/report.ts';
import {
  AWKWARD,
  failed,
  failedAtDeployment,
  failure,
  HASH,
  LONG_HEX,
  measured,
  passed,
  saying,
  withAddedFunctions,
  wrongOutcome,
} from '../harness/report/samples.ts';
import { bugBuild } from '../support/builds.ts';
import { launchChromium } from './chromium.ts';

describe('the HTML report in Chromium', () => {
  let browser: Browser;
  let folder: string;
  /** Script errors, refusals by the page's security policy, and requests for anything but the page. */
  let complaints: string[];

  before(async () => {
    folder = fs.mkdtempSync(path.join(os.tmpdir(), 'lockstep-html-'));
    browser = await launchChromium();
  });
  after(async () => {
    fs.rmSync(folder, { recursive: true });
    await browser?.close();
  });
  beforeEach(() => {
    complaints = [];
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(complaints).to.deep.equal([]);
  });

  async function open(report: Report, options: BrowserContextOptions = {}): Promise<Page> {
    const file = pathToFileURL(path.join(folder, 'report.html'));
    fs.writeFileSync(file, formatHtml(report));
    const page = await browser.newPage({ offline: true, ...options });
    page.on('console', (message) => complaints.push(message.text()));
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on('request', (request) => request.url() === file.href || complaints.push(request.url()));
    await page.goto(file.href);
    return page;
  }

  const texts = (page: Page, selector: string): Promise<string[]> =>
    page.locator(`${selector}:visible`).allTextContents();
  const shownSteps = (page: Page): Promise<string[]> => texts(page, '.step h4');

  it('shows what a pass covered, and what it did not', async () => {
    const page = await open(passed);
    expect(await texts(page, 'h1')).to.deep.equal(['Passed']);
    expect(await texts(page, '#invariants .badge')).to.deep.equal(['held', 'held', 'never evaluated']);
    expect(await texts(page, '.unreached')).to.deep.equal(['Reentrancy never', 'success never']);
    expect(await texts(page, '#never-called li')).to.deep.equal(passed.neverCalled);
  });

  it('has the gaps in its banner', async () => {
    expect(await texts(await open(withAddedFunctions), 'header li')).to.deep.equal([
      'Checked by guarantees only (2) escrow.rescue, escrow.multicall',
      'Never succeeded (1) escrow.permit',
      'Never called (1) escrow.renounceOwnership()',
      'Invariants never evaluated (1) ESCR-71',
      'Model outcomes never reached (2) 1 in escrow.claim, 1 in escrow.sweep',
      'Storage writes that no getter shows (3) 3 in escrow.claim',
    ]);
  });

  it('says which build it is about, and when each invariant applies', async () => {
    const page = await open(passed);
    expect((await texts(page, 'header'))[0])
      .to.include('version 1.2.3')
      .and.include('2030-05-06');
    expect((await texts(page, '#contracts'))[0])
      .to.include(HASH)
      .and.include('solc 0.8.30')
      .and.include('Config: none');
    expect((await texts(page, '#invariants'))[0]).to.include('claim debits. Checked when claim succeeds.');
  });

  it('folds the consequences of a wrong outcome', async () => {
    const page = await open({ ...failed, failures: [wrongOutcome] });
    expect(await texts(page, '.divergence tbody th')).to.deep.equal(['outcome']);
    await page.getByText('2 more differences follow').click();
    expect(await texts(page, '.divergence tbody th')).to.have.length(3);
    expect(await texts(page, '.divergence th p')).to.deep.equal(['and so escrows']);
  });

  it('opens at the diverging step, with just the differences marked', async () => {
    const page = await open(failed);
    expect(await shownSteps(page)).to.deep.equal(['Step 3 diverges']);
    expect(await texts(page, '.receipt mark')).to.deep.equal(['user2', 'user1']);
    expect(await texts(page, '.changes .marked th')).to.deep.equal(['escrow.getEscrow(1).amount']);
    expect(await texts(page, '.command')).to.deep.equal([failure.command]);
    expect(await texts(page, '#invariants .marked th')).to.deep.equal(failure.broken);
  });

  it('steps by buttons', async () => {
    const page = await open(failed);
    await page.getByRole('button', { name: 'createEscrow' }).click();
    expect(await texts(page, '.tree li li')).to.deep.equal(['puppet.hook() succeeds']);
    await page.getByRole('button', { name: 'Next' }).click();
    expect(await shownSteps(page)).to.deep.equal(['Step 2 agrees']);
    await page.getByRole('button', { name: 'Previous' }).click();
    expect(await shownSteps(page)).to.deep.equal(['Step 1 agrees']);
    expect(await page.getByRole('button', { name: 'Previous' }).isDisabled()).to.equal(true);
  });

  it('steps by keys, and stops at the ends', async () => {
    const page = await open(failed);
    const after = async (key: string): Promise<string> =>
      page.keyboard.press(key).then(async () => (await shownSteps(page)).join());
    expect(await after('ArrowRight')).to.equal('Step 3 diverges');
    expect(await after('ArrowLeft')).to.equal('Step 2 agrees');
    await page.locator('.stepper').focus();
    expect(await after('Home')).to.equal('Step 1 agrees');
    expect(await after('ArrowLeft')).to.equal('Step 1 agrees');
    expect(await after('End')).to.equal('Step 3 diverges');
  });

  it('steps each counterexample on its own', async () => {
    const page = await open({ ...failed, failures: [failure, failure] });
    await page.locator('.stepper').last().press('ArrowLeft');
    expect(await shownSteps(page)).to.deep.equal(['Step 3 diverges', 'Step 2 agrees']);
  });

  it('shows every step without scripts, and in print', async () => {
    expect(await shownSteps(await open(failed, { javaScriptEnabled: false }))).to.have.length(3);
    const page = await open(failed);
    await page.emulateMedia({ media: 'print' });
    expect(await shownSteps(page)).to.have.length(3);
  });

  it('shows a failure that comes before the first step', async () => {
    expect(await shownSteps(await open(failedAtDeployment))).to.deep.equal([
      'Before the first step, during deployment',
    ]);
  });

  it('puts the Solidity of a failure beside the rule, and above it on a phone', async () => {
    const page = await open(failed, { viewport: { width: 1400, height: 900 } });
    expect(await texts(page, '.place pre')).to.deep.equal(['escrow.amount = amount;', 'escrows.set(id, left);']);
    expect(await texts(page, '.place li')).to.deep.equal(['from src/Escrow.sol:7, in Escrow.claim']);
    const tops = (): Promise<number[]> =>
      page.locator('.place').evaluateAll((boxes) => boxes.map((box) => box.getBoundingClientRect().top));
    expect(new Set(await tops()).size).to.equal(1);
    await page.setViewportSize({ width: 375, height: 800 });
    expect(new Set(await tops()).size).to.equal(2);
  });

  it('annotates the source, and opens a dependency on a click', async () => {
    const page = await open(measured);
    expect((await texts(page, 'header .figure'))[0])
      .to.include('50% of lines')
      .and.include('src/Escrow.sol:5-6');
    expect(await texts(page, '.missed i')).to.deep.equal(['5', '6']);
    expect(await texts(page, '.listing .badge')).to.deep.equal(['never true', 'ran, but was not compared']);
    const colors = await Promise.all(
      ['.ran', '.partly', '.missed'].map((kind) =>
        page.evaluate<string>(`getComputedStyle(document.querySelector('${kind}')).backgroundColor`),
      ),
    );
    expect(new Set(colors).size).to.equal(3);
    await page.getByText('lib/Base.sol').click();
    expect(await texts(page, '.missed i')).to.have.length(4);
  });

  it('keeps text as text', async () => {
    const page = await open(saying(AWKWARD));
    expect(await page.locator('#stray').count()).to.equal(0);
    expect((await texts(page, '#notes li'))[0]).to.include('<b id="stray">&amp;</b></script>');
  });

  it('fits long hex on any screen, with nothing cut off', async () => {
    for (const report of [failed, measured, { ...saying(LONG_HEX), invariants: failed.invariants }]) {
      const page = await open(report);
      for (const width of [320, 720, 1000, 1400]) {
        await page.setViewportSize({ width, height: 800 });
        const overflowing = await page
          .locator('html, header, .card, .failure')
          .evaluateAll((boxes) =>
            boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.outerHTML.slice(0, 60)),
          );
        expect(overflowing, `at ${width} pixels`).to.deep.equal([]);
      }
    }
  });

  it('follows the light or dark setting', async () => {
    const brightness = async (colorScheme: 'light' | 'dark'): Promise<number> => {
      const page = await open(passed, { colorScheme });
      return Number(/\d+/.exec(await page.evaluate<string>('getComputedStyle(document.body).backgroundColor')));
    };
    expect(await brightness('light')).to.be.above(200);
    expect(await brightness('dark')).to.be.below(50);
  });

  it('tells the story of a real finding', async () => {
    const artifacts = await bugBuild('claim-keeps-reserve');
    const report = await run({
      artifacts,
      suite: 'escrow',
      seed: 1,
      sequences: 200,
      workers: 1,
      out: path.join(folder, 'failures'),
    });
    const page = await open(report);
    expect(await shownSteps(page)).to.deep.equal([`Step ${report.failures[0]?.step} diverges`]);
    expect((await texts(page, '.changes .marked th')).join()).to.include('reserve(');
  });
});
