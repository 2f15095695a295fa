/** The section that ties the page to a build. */
import type { Report } from '../report.ts';
import { buildsOf, compilerOf, configOf, withSource } from '../wording.ts';
import { type Content, markup } from './markup.ts';
import { badge, code, table } from './parts.ts';

export function contracts(report: Report): Content {
  const rows = report.sources.flatMap((one) =>
    buildsOf(one).map(({ role, name, source, compiler, codeHash, from, version }) => ({
      cells: [
        role,
        [
          withSource(name, source),
          version && `, as ${version}`,
          !report.covered.includes(one.contract) && [' ', badge('quiet', 'not under test')],
        ],
        code(from),
        markup`${compilerOf(compiler)}<br>${code(codeHash)}`,
      ],
    })),
  );
  const { configHash } = report;
  return [
    table('sources', ['Contract', 'Artifact', 'From', 'Code'], rows),
    markup`<p>Config: ${code(configOf(report))}${configHash && markup`, SHA-256 ${code(configHash)}`}</p>`,
  ];
}
