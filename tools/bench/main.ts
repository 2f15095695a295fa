/** Measures the built Lockstep beside a Foundry invariant suite. Markdown goes to stdout, and progress to stderr. */
import { Command, InvalidArgumentError, Option } from 'commander';
import { preamble } from './preamble.ts';
import type { Section, Settings } from './section.ts';
import { baseline } from './sections/baseline.ts';
import { bugs } from './sections/bugs.ts';
import { commands } from './sections/commands.ts';
import { growth } from './sections/growth.ts';
import { rates } from './sections/rates.ts';
import { soak } from './sections/soak.ts';
import { startup } from './sections/startup.ts';
import { workers } from './sections/workers.ts';

const SECTIONS = { rates, baseline, workers, startup, growth, commands, bugs } satisfies Record<string, Section>;
type SectionName = keyof typeof SECTIONS;
const SECTION_NAMES = Object.keys(SECTIONS) as SectionName[];

interface Options extends Settings {
  readonly only?: readonly SectionName[];
  readonly soak?: number;
}

function wholeNumberFrom(least: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number.isSafeInteger(Number(text)) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number, at least ${least}.`);
  };
}

function positiveNumber(text: string): number {
  if (Number.isFinite(Number(text)) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be a number above zero.');
}

function print(blocks: readonly string[]): void {
  console.log(`${blocks.join('\n\n')}\n`);
}

async function benchmark(options: Options): Promise<void> {
  print(preamble(options));
  for (const name of options.only ?? (options.soak === undefined ? SECTION_NAMES : []))
    print(await SECTIONS[name](options));
  if (options.soak !== undefined) print(await soak(options, options.soak));
}

// A signal's default action would skip the exit handlers, which end the running tool and remove its folders.
for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => process.exit(130));

const program = new Command('bench')
  .description('Measures Lockstep beside a Foundry invariant suite. A missed target is printed, and is not an error.')
  .option('--seconds <n>', 'the length of each run in the rates, baseline and workers sections', wholeNumberFrom(1), 10)
  .option('--seed <n>', 'the seed for both tools', wholeNumberFrom(0), 1)
  .option('--artifacts <dir>', 'the build for the rates, the workers and the soak (default: the bundled contracts)')
  .option('--baseline <commit>', 'the earlier commit to compare the step rate with', '4ed559b')
  .option('--bugs <n>', 'how many planted bugs to search for (default: a fixed set of 60)', wholeNumberFrom(1))
  .addOption(new Option('--only <section...>', 'the sections to run (default: all)').choices(SECTION_NAMES))
  .option('--soak <minutes>', 'follow the memory of one long run, and leave out the default sections', positiveNumber)
  .action(benchmark);

await program.parseAsync().catch((error: unknown) => {
  program.error(`bench: ${error instanceof Error ? error.message : String(error)}`);
});
