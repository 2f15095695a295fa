/** Small pieces of wording that all the forms of a report share. */
import type { Failure, Report, Source } from './report.ts';

export const number = (value: number): string => Math.round(value).toLocaleString('en-US');
export const plural = (count: number, noun: string): string => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Whether a function belongs to a contract under test. */
export const isTested = ({ covered }: Report, label: string): boolean =>
  covered.some((name) => `${label}.`.startsWith(`${name}.`));

/** What a config would need for a failure to pass. Nothing if no entry can say it. */
export function configFor({ accept, remedy }: Failure): string[] {
  if (remedy !== undefined) return [`${remedy},`];
  return accept.length <= 1
    ? accept.map((entry) => `accept: [${entry}],`)
    : ['accept: [', ...accept.map((entry) => `  ${entry},`), '],'];
}

export const IF_INTENDED = 'If this is intended, model it in lockstep.config.ts, or add:';

/** Only a whole run that passed has had the chance to meet every accepted difference. */
export function acceptedLines({ accepted, command, verdict }: Report): string[] {
  const isFull = command === 'run' && verdict === 'passed';
  return accepted.map(({ entry, reason, count }) => {
    const times = count === 0 && isFull ? 'MATCHED NOTHING, so it may be out of date' : plural(count, 'time');
    return `${entry}: ${times}. ${reason}`;
  });
}

export const withSource = (name: string, source: string | undefined): string =>
  source === undefined ? name : `${name} (${source})`;

export const NOT_CONFIRMED =
  'Not confirmed: the command was interrupted before the unmodified VM had run this trace. A replay confirms it.';

export const NO_COMMAND =
  "the command line cannot reproduce this, as it lacks your own invariants or config. Put them in a config file, or use the library's replay.";

export const notSaved = (reason: string): string => `not saved (${reason}). Save this text as failure.json:`;

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export const whenever = (precondition: string | undefined): string =>
  precondition ? `Checked when ${precondition}.` : '';

/** Such as `2027-01-04 12:30 UTC`. */
export const dateOf = ({ date }: Report): string => `${date.slice(0, 16).replace('T', ' ')} UTC`;

export const compilerOf = (compiler: string | undefined): string =>
  compiler ? `solc ${compiler}` : 'compiler unknown';

export const configOf = ({ config, hasInlineConfig }: Report): string =>
  config ?? (hasInlineConfig ? 'given as a value' : 'none');

export const consequences = (count: number): string =>
  `${plural(count, 'more difference')} ${count === 1 ? 'follows' : 'follow'} from that`;

type Build = Pick<Source, 'name' | 'source' | 'compiler' | 'codeHash' | 'from' | 'version'> & { readonly role: string };

/** A contract's first build, and then the one that it is upgraded to. */
export function buildsOf(first: Source): Build[] {
  const { contract, upgradeTo: from, upgradeName: name = '', upgradeCodeHash: codeHash = '' } = first;
  const second = {
    role: `${contract} upgrade`,
    name,
    source: first.upgradeSource,
    compiler: first.upgradeCompiler,
    codeHash,
  };
  return [{ ...first, role: contract }, ...(from === undefined ? [] : [{ ...second, from }])];
}
