/** One failure, as a step-through with the model beside the bytecode. */
import type { CallAccount, Failure, Report, StepAccount } from '../report.ts';
import { configFor, IF_INTENDED, NO_COMMAND, NOT_CONFIRMED, notSaved } from '../wording.ts';
import { type Content, type Markup, markup } from './markup.ts';
import { badge, code, list, prose, type Row, table } from './parts.ts';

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

function stepDetails(account: StepAccount): Content {
  const changes = account.changes.map(({ field, before, model, bytecode }) =>
    comparison([field, before], model, bytecode),
  );
  const stateDiff = table('sides changes', ['Field', 'Before', 'Model', 'Bytecode'], changes);
  return [
    titled('Outcome and events', table('sides receipt', ['Field', 'Model', 'Bytecode'], receiptRows(account))),
    titled(
      'Calls that the bytecode made',
      account.calls.length > 0 && markup`<div class="tree">${callTree(account.calls)}</div>`,
    ),
    titled('State diff', stateDiff || markup`<p class="quiet">No change.</p>`),
  ];
}

function divergence({ differences, broken }: Failure, claims: Report['claims']): Markup {
  const isRecorded = differences.some(({ recording }) => recording !== undefined);
  const rows = differences.map(({ field, model, bytecode, recording }) => ({
    cells: [
      ...comparison([field], model, bytecode).cells,
      ...(isRecorded ? [recording && against(recording, bytecode)] : []),
    ],
  }));
  return markup`<div class="divergence">${[
    titled('What differs', table('sides', ['Field', 'Model', 'Bytecode', ...(isRecorded ? ['Recording'] : [])], rows)),
    titled('Broken invariants', list(broken.map((id) => markup`${badge('bad', id)} ${prose(claims[id] ?? '')}`))),
  ]}</div>`;
}

/** Without scripts, and in print, every step shows. The script leaves one showing, at first the last. */
function stepper(failure: Failure, claims: Report['claims']): Markup {
  const { story, step } = failure;
  const first = step - story.length + 1;
  const choices = story.map(
    (account, i) => markup`<li><button type="button" data-step><b>${first + i}</b> ${code(account.step)}</button></li>`,
  );
  const panels = story.map((account, i) => {
    const diverges = first + i === step;
    return markup`
<div class="step">
<h4>Step ${first + i} ${diverges ? badge('bad', 'diverges') : badge('good', 'agrees')}</h4>
<p class="call">${code(account.step)}</p>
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

export function counterexample(failure: Failure, claims: Report['claims']): Markup {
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
<dl><dt>Trace</dt><dd>${kept}</dd><dt>Replay</dt><dd>${replay}</dd></dl>
${entries.length > 0 && markup`<p>${IF_INTENDED}</p><code class="command">${entries.join('\n')}</code>`}
</article>`;
}
