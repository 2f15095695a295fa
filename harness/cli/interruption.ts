/** Ctrl-C and SIGTERM. The main thread does no long work, so it always hears them. */
import { holdWrites } from '../write-lock.ts';
import { Exit } from './exit.ts';
import { warn } from './streams.ts';

/** Under npx, one Ctrl-C arrives twice, so only a later one gives up on the summary. */
const REPEAT_MILLISECONDS = 1000;
/** How long work that has nothing to report gets to stop by itself. */
const GRACE_MILLISECONDS = 1000;

export class Interruption {
  /** Whether the work has something to report, which is worth waiting for. */
  isWorthWaiting = false;
  private readonly controller = new AbortController();
  readonly signal: AbortSignal = this.controller.signal;
  private firstAt: number | undefined;

  constructor() {
    for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => this.hear());
  }

  private hear(): void {
    if (this.firstAt === undefined) {
      this.firstAt = performance.now();
      this.controller.abort();
      setTimeout(() => this.isWorthWaiting || this.quit(), GRACE_MILLISECONDS).unref();
    } else if (performance.now() - this.firstAt > REPEAT_MILLISECONDS) this.quit();
  }

  quit(): never {
    warn('interrupted before the command could finish. This is not a pass.');
    holdWrites();
    process.exit(process.exitCode === Exit.failed ? Exit.failed : Exit.interrupted);
  }
}
