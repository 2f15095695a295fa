/** One failure, as a step-through with the model beside the bytecode. */
import { type Line, linesOf } from '../differences.ts';
import type { CallAccount, Claims, Failure, StepAccount } from '../report.ts';
import { configFor, consequences, IF_INTENDED, NO_COMMAND, NOT_CONFIRMED, notSaved } from '../wording.ts';
import { type Content, type Markup, markup } from './markup.ts';
import { badge, claim, code, list, type Row, table } from './parts.ts';
import { where } from './places.ts';

/** Marks the words of a value that are not the same in the value beside it. */
function against(text: string, other: string): Content {
  if (text === other) return text;
  const words = (value: string): string[] => value.split(/([\s,()[\]]+)/);
  const [own, others] = [words(text), words(other)];
  // Where the two have different shapes, words at the same position have nothing to do with each other.
  if (own.length !== others.length) return markup`<mark>${text}</mark>`;
  return own.map((word, i) => (word === others[i] ? word : markup`<mark>${word}</mark>`));
}

function comparison(lead: readonly Content[], model: string, bytecode: string): Row {
  return { cells: [...lead, against(model, bytecode), against(bytecode, model)], marked: model !== bytecode };
}

function titled(title: string, content: Content): Content {
  return content && markup`<h5>${title}</h5>${content}`;
}

function callTree(calls: readonly CallAccount[]): Content {
  return list(
    calls.map(
      ({ call, outcome, inner }) => markup`${code(call)} <span class="quiet">${outcome}</span>${callTree(inner)}`,
    ),
  );
}

function receiptRows({ model, bytecode }: StepAccount): Row[] {
  if (model === undefined || bytecode === undefined) return [];
  const events = Array.from({ length: Math.max(model.logs.length, bytecode.logs.length) }, (_, i) =>
    comparison([`log ${i + 1}`], model.logs[i] ?? 'none', bytecode.logs[i] ?? 'none'),
  );
  return [comparison(['outcome'], model.outcome, bytecode.outcome), ...events];
}

/** There is no prediction to set beside a step that the model has no rule for. */
function unpredictedTables({ bytecode, changes }: StepAccount): [receipt: Content, changes: Content] {
  const events = bytecode?.logs.map((log, i) => ({ cells: [`log ${i + 1}`, log] })) ?? [];
  const changed = changes.map(({ field, before, bytecode: after }) => ({ cells: [field, before, after] }));
  return [
    table('sides receipt', ['Field', 'Bytecode'], [{ cells: ['outcome', bytecode?.outcome] }, ...events]),
    table('sides changes', ['Field', 'Before', 'After'], changed),
  ];
}

function predictedTables(account: StepAccount): [receipt: Content, changes: Content] {
  const changes = account.changes.map(({ field, before, model, bytecode }) =>
    comparison([field, before], model, bytecode),
  );
  return [
    table('sides receipt', ['Field', 'Model', 'Bytecode'], receiptRows(account)),
    table('sides changes', ['Field', 'Before', 'Model', 'Bytecode'], changes),
  ];
}

function stepDetails(account: StepAccount): Content {
  const [receipt, stateDiff] = account.unpredicted ? unpredictedTables(account) : predictedTables(account);
  return [
    titled('Outcome and events', receipt),
    titled(
      'Calls that the bytecode made',
      account.calls.length > 0 && markup`<div class="tree">${callTree(account.calls)}</div>`,
    ),
    titled('State diff', stateDiff || markup`<p class="quiet">No change.</p>`),
  ];
}

function differenceTable(lines: readonly Line[]): Content {
  const isRecorded = lines.some(({ recording }) => recording !== undefined);
  const rows = lines.map(({ field, model, bytecode, recording, also }) => ({
    cells: [
      ...comparison(
        [[field, also.length > 0 && markup`<p class="quiet">and so ${also.join(', ')}</p>`]],
        model,
        bytecode,
      ).cells,
      ...(isRecorded ? [recording && against(recording, bytecode)] : []),
    ],
  }));
  return table('sides', ['Field', 'Model', 'Bytecode', ...(isRecorded ? ['Recording'] : [])], rows);
}

function divergence(failure: Failure, { claims, preconditions }: Claims): Markup {
  const { causes, effects } = linesOf(failure);
  const folded =
    effects.length > 0 &&
    markup`<details><summary>${consequences(effects.length)}</summary>${differenceTable(effects)}</details>`;
  return markup`<div class="divergence">${[
    titled('What differs', differenceTable(causes)),
    folded,
    titled(
      'Broken invariants',
      list(failure.broken.map((id) => markup`${badge('bad', id)} ${claim(claims[id], preconditions[id])}`)),
    ),
    where(failure.places),
  ]}</div>`;
}

/** Without scripts, and in print, every step shows. The script leaves one showing, at first the last. */
function stepper(failure: Failure, claims: Claims): Markup {
  const { story, step } = failure;
  const first = step - story.length + 1;
  const choices = story.map(
    (account, i) => markup`<li><button type="button" data-step><b>${first + i}</b> ${code(account.step)}</button></li>`,
  );
  const panels = story.map((account, i) => {
    const diverges = first + i === step;
    const unpredicted = diverges ? badge('bad', 'no rule, and fails') : badge('warn', 'no rule: guarantees only');
    return markup`
<div class="step">
<h4>Step ${first + i} ${account.unpredicted ? unpredicted : diverges ? badge('bad', 'diverges') : badge('good', 'agrees')}</h4>
<p class="call">${code(account.step)}${account.id && [' ', badge('quiet', account.id)]}</p>
${diverges && divergence(failure, claims)}${failure.confirmed && stepDetails(account)}
</div>`;
  });
  return markup`<div class="stepper" tabindex="0" role="group" aria-label="Steps">
<div class="sequence">
<div class="controls">
<button type="button" data-move="-1">Previous</button><button type="button" data-move="1">Next</button>
<span class="quiet">or ← → Home End</span>
</div>
${first > 1 && markup`<p class="quiet">The steps before step ${first} are in the trace.</p>`}
<ol>${choices}</ol>
</div>
<div aria-live="polite">${panels}</div>
</div>`;
}

export function counterexample(failure: Failure, claims: Claims): Markup {
  const { title, story, during, trace, command, confirmed, unsaved } = failure;
  const entries = configFor(failure);
  const kept = unsaved ? markup`${notSaved(unsaved.reason)} <code class="command">${unsaved.text}</code>` : code(trace);
  const replay = command ? markup`<code class="command">${command}</code>` : NO_COMMAND;
  const beforeFirstStep = markup`<div class="step"><h4>Before the first step, during ${code(during ?? 'set-up')}</h4>
${divergence(failure, claims)}</div>`;
  return markup`
<article class="failure">
<h3>${title}</h3>
${!confirmed && markup`<p>${NOT_CONFIRMED}</p>`}
${story.length > 0 ? stepper(failure, claims) : beforeFirstStep}
<dl>${Object.entries(failure.names).map(([name, id]) => markup`<dt>${name}</dt><dd>${code(id)}</dd>`)}<dt>Trace</dt><dd>${kept}</dd><dt>Replay</dt><dd>${replay}</dd></dl>
${entries.length > 0 && markup`<p>${IF_INTENDED}</p><code class="command">${entries.join('\n')}</code>`}
</article>`;
}
