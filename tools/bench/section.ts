export interface Settings {
  /** The length of each run that measures a rate. */
  readonly seconds: number;
  readonly seed: number;
  /** The build for the rates and the soak. The bundled one by default. */
  readonly artifacts?: string | undefined;
  /** The earlier commit to compare with. */
  readonly baseline: string;
  /** How many planted bugs to search for. */
  readonly bugs?: number | undefined;
}

/** Takes its measurements, and gives them as blocks of Markdown. */
export type Section = (settings: Settings) => Promise<string[]>;
