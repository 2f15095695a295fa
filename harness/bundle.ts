/** The one place that joins the harness to the bundled system. Only the entry points import it. */
import * as model from '../model/index.ts';
import type { Bundle } from './config/load.ts';

export const bundle: Bundle = { system: model.deuss, model };
